#cloud-config
# First boot only: user data cannot change later. Everything else arrives over SSH, the files under files/ included.
# Its one secret is this box's own host key, which lets the very first connection be checked.
users:
  - name: deploy
    shell: /bin/bash
    lock_passwd: true
    sudo: "ALL=(ALL) NOPASSWD:ALL"
disable_root: true
ssh_pwauth: false
# Filled in by infra/boxes/hardening.ts.
ssh_keys:
write_files:
packages:
runcmd:
  - [bash, /usr/local/sbin/doorman-harden]
