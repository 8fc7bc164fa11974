package main

import (
	"context"
	"log"
	"net"
	"net/http/httptest"

	"tailscale.com/derp/derpserver"
	"tailscale.com/net/stunserver"
	"tailscale.com/tailcfg"
	"tailscale.com/types/key"
)

const relayRegion = 1

// startRelay runs DERP and STUN on host. Nodes that are given no relay map turn to Tailscale's own relays.
func startRelay(host string) *tailcfg.DERPMap {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		log.Fatal(err)
	}
	relay := httptest.NewUnstartedServer(derpserver.Handler(derpserver.New(key.NewNode(), log.Printf)))
	relay.Listener.Close()
	relay.Listener = listener
	relay.StartTLS()

	stun := stunserver.New(context.Background())
	if err := stun.Listen(net.JoinHostPort(host, "3478")); err != nil {
		log.Fatal(err)
	}
	go stun.Serve()

	return &tailcfg.DERPMap{OmitDefaultRegions: true, Regions: map[int]*tailcfg.DERPRegion{relayRegion: {
		RegionID:   relayRegion,
		RegionCode: "rehearsal",
		Nodes: []*tailcfg.DERPNode{{
			Name: "relay", RegionID: relayRegion, HostName: host, IPv4: host, IPv6: "none",
			DERPPort: listener.Addr().(*net.TCPAddr).Port, InsecureForTests: true,
		}},
	}}}
}
