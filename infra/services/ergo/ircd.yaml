# Ergo's configuration. The empty values are filled in by config.ts; a feature that is not named here is off.
network:
  name: doorman

server:
  name:
  listeners:
  websockets:
    # Keeps other sites from putting their visitors' browsers on this server.
    allowed-origins:
  casemapping: ascii
  enforce-utf8: true
  lookup-hostnames: false
  check-ident: false
  coerce-ident: "~u"
  motd:
  # Ergo drops a client that falls this far behind. The doorman is sent 200k when 1,000 tabs come back at once.
  max-sendq: 1M
  compatibility:
    force-trailing: true
    # Refuse a line that is too long, rather than cut it silently.
    allow-truncation: false
  # nginx says who the visitor is. Without that, all of them would be one address, with one cloak and no limits.
  proxy-allowed-from: [localhost]
  # The tailnet is already encrypted.
  secure-nets: [100.64.0.0/10]
  ip-limits:
    count: true
    max-concurrent-connections: 16
    throttle: true
    window: 10m
    max-connections-per-window: 32
    cidr-len-ipv4: 32
    # One household is given a /56 or a /48.
    cidr-len-ipv6: 48
    exempted: [localhost, 100.64.0.0/10]
  # Hides addresses. The cloak is the same for one address, so it also serves to share out the budget.
  ip-cloaking:
    enabled: true
    netname: irc
    cidr-len-ipv4: 32
    cidr-len-ipv6: 48
    num-bits: 64

accounts:
  authentication-enabled: true
  # The only accounts are those that provision.ts makes.
  registration:
    enabled: false
    # The passwords are derived keys, which no amount of hashing would make harder to guess.
    bcrypt-cost: 4
  login-throttling:
    enabled: true
    duration: 1m
    max-attempts: 3
  # Nobody can pose as the doorman or the owner, even while they are away.
  nick-reservation:
    enabled: true
    method: strict
    force-nick-equals-account: true
  # Lets an agent back in while its dead connection still holds the nick.
  multiclient:
    enabled: true
    allowed-by-default: true
    always-on: disabled
  default-user-modes: +i

channels:
  # A visitor's private room is secret and invite-only from its first instant. The doorman is in every one.
  default-modes: +ntCis
  max-channels-per-client: 100000
  operator-only-creation: true
  registration:
    enabled: true
    operator-only: true

oper-classes:
  agent:
    title: Agent
    capabilities: [nofakelag]
  # With sajoin it makes those rooms, and puts the visitor in.
  doorman:
    title: Doorman
    capabilities: [nofakelag, sajoin]
  steward:
    title: Steward
    capabilities: [nofakelag, accreg, chanreg]

opers:

logging:
  - method: stderr
    # Connections and the doorman's SAJOINs are left out, so that visitors' addresses and nicks are not in the journal.
    type: "* -userinput -useroutput -connect -connect-ip -quit -opers"
    level: info

debug:
  recover-from-errors: true

# Both are relative to Ergo's working folder. Debian's first start makes ircd.db, with registration open.
lock-file: doorman.lock
datastore:
  path: doorman.db
  autoupgrade: true

limits:
  nicklen: 32
  identlen: 20
  realnamelen: 150
  channellen: 64
  awaylen: 390
  kicklen: 390
  topiclen: 390
  # The doorman watches every connection that it has heard from.
  monitor-entries: 100000
  whowas-entries: 100
  chan-list-modes: 100
  registration-messages: 1024
  # Lets a long or pasted question arrive as one message.
  multiline:
    max-bytes: 8192
    max-lines: 100

fakelag:
  enabled: true
  window: 1s
  burst-limit: 5
  messages-per-window: 2
  cooldown: 2s

# Off, so that nobody reads what was said before they came.
history:
  enabled: false
