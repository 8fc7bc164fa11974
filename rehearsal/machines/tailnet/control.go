// A coordination server and relay for real tailscaled nodes.
//
// It speaks Tailscale's protocol and decides nothing. Which key admits a node, and what may pass between nodes,
// are questions that it puts to the Tailscale stand-in, which holds the keys and the policy.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/net/http2"
	"tailscale.com/control/controlhttp/controlhttpserver"
	"tailscale.com/tailcfg"
	"tailscale.com/types/key"
	"tailscale.com/util/zstdframe"
)

var (
	listen  = flag.String("listen", "", "address and port for nodes")
	standIn = flag.String("stand-in", "", "base URL of the Tailscale stand-in")
)

type device struct {
	ID       tailcfg.NodeID
	NodeKey  key.NodePublic
	Hostname string
	Address  netip.Addr
	Tags     []string
}

type tailnet struct {
	Devices []device
	Filter  []tailcfg.FilterRule
}

type control struct {
	key     key.MachinePrivate
	relays  *tailcfg.DERPMap
	reports sync.Map // key.NodePublic to that node's latest *tailcfg.MapRequest
}

func main() {
	flag.Parse()
	host, _, err := net.SplitHostPort(*listen)
	if err != nil {
		log.Fatal(err)
	}
	c := &control{key: key.NewMachine(), relays: startRelay(host)}
	http.HandleFunc("/key", func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(tailcfg.OverTLSPublicKeyResponse{PublicKey: c.key.Public()})
	})
	http.HandleFunc("/ts2021", c.serveNode)
	log.Fatal(http.ListenAndServe(*listen, nil))
}

func ask(path string, question, answer any) error {
	body, _ := json.Marshal(question)
	response, err := http.Post(*standIn+path, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(answer)
}

func (c *control) serveNode(w http.ResponseWriter, r *http.Request) {
	conn, err := controlhttpserver.AcceptHTTP(r.Context(), w, r, c.key, nil)
	if err != nil {
		log.Print(err)
		return
	}
	defer conn.Close()
	routes := http.NewServeMux()
	routes.HandleFunc("/machine/register", register)
	routes.HandleFunc("/machine/map", c.serveMap)
	new(http2.Server).ServeConn(conn, &http2.ServeConnOpts{Handler: routes})
}

func register(w http.ResponseWriter, r *http.Request) {
	var request tailcfg.RegisterRequest
	var verdict struct{ Error string }
	err := json.NewDecoder(r.Body).Decode(&request)
	if err == nil {
		err = ask("/control/register", request, &verdict)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	json.NewEncoder(w).Encode(tailcfg.RegisterResponse{
		User:              tailcfg.User{ID: 1},
		Login:             tailcfg.Login{ID: 1, LoginName: "tagged-devices"},
		MachineAuthorized: verdict.Error == "",
		Error:             verdict.Error,
	})
}

func (c *control) serveMap(w http.ResponseWriter, r *http.Request) {
	request := new(tailcfg.MapRequest)
	if err := json.NewDecoder(r.Body).Decode(request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !request.Stream {
		c.reports.Store(request.NodeKey, request)
		return
	}
	c.reports.LoadOrStore(request.NodeKey, request)
	c.stream(r.Context(), w, request.NodeKey)
}

// stream sends the node's map whenever it changes, and ends once the device has been deleted.
func (c *control) stream(ctx context.Context, w http.ResponseWriter, self key.NodePublic) {
	var last []byte
	var sent time.Time
	for ctx.Err() == nil {
		var state tailnet
		if err := ask("/control/tailnet", nil, &state); err != nil {
			log.Print(err)
			return
		}
		response := c.mapFor(self, state)
		if response.Node == nil {
			return
		}
		next, _ := json.Marshal(response)
		if !bytes.Equal(next, last) || time.Since(sent) > 45*time.Second {
			frame := zstdframe.AppendEncode(nil, next)
			w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(frame))), frame...))
			w.(http.Flusher).Flush()
			last, sent = next, time.Now()
		}
		time.Sleep(time.Second)
	}
}

func (c *control) mapFor(self key.NodePublic, state tailnet) *tailcfg.MapResponse {
	response := &tailcfg.MapResponse{
		DERPMap:       c.relays,
		Domain:        "rehearsal.test",
		PacketFilters: map[string][]tailcfg.FilterRule{"*": nil, "policy": state.Filter},
		UserProfiles:  []tailcfg.UserProfile{{ID: 1, LoginName: "tagged-devices"}},
	}
	for _, d := range state.Devices {
		stored, reported := c.reports.Load(d.NodeKey)
		if !reported {
			continue
		}
		report := stored.(*tailcfg.MapRequest)
		addresses := []netip.Prefix{netip.PrefixFrom(d.Address, 32)}
		node := &tailcfg.Node{
			ID: d.ID, StableID: tailcfg.StableNodeID(d.ID.String()), Name: d.Hostname + ".rehearsal.test.", User: 1,
			Key: d.NodeKey, DiscoKey: report.DiscoKey, Addresses: addresses, AllowedIPs: addresses, Tags: d.Tags,
			Endpoints: report.Endpoints, HomeDERP: relayRegion, Hostinfo: report.Hostinfo.View(), Cap: report.Version,
			MachineAuthorized: true, Online: new(true),
		}
		if d.NodeKey == self {
			response.Node = node
		} else {
			response.Peers = append(response.Peers, node)
		}
	}
	return response
}
