# `scripts/doorman init` fills this in. By hand, use `pulumi config set`, adding --secret for the last five.
config:
  doorman:hostname: REPLACE_ME
  doorman:profile: REPLACE_ME
  doorman:hetznerToken: REPLACE_ME
  doorman:cloudflareToken: REPLACE_ME
  doorman:tailscaleToken: REPLACE_ME
  doorman:anthropicKey: REPLACE_ME
  doorman:rootSecret: REPLACE_ME
