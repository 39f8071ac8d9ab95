package web

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"hearth/internal/tool"
)

// Parse reads an address from the model or a page, and refuses all but http and https. The host comes
// back in the one spelling that rules are written in: lower-case ASCII without a final dot.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return nil, fmt.Errorf("that is not a URL: %w", errors.Unwrap(err))
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("only URLs that start with http:// or https:// and name a host can be opened")
	}
	if _, err := netip.ParseAddr(u.Hostname()); err == nil {
		return u, nil
	}
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(u.Hostname())
	if host = strings.TrimSuffix(host, "."); err != nil || host == "" || strings.ContainsFunc(host, notInName) {
		return nil, fmt.Errorf("%q is not a host name", u.Hostname())
	}
	if port := u.Port(); port != "" {
		host += ":" + port
	}
	u.Host = host
	return u, nil
}

func notInName(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_.", r)
}

// Approvals are the effects that one call has been granted.
type Approvals struct {
	Grant tool.Grant
	Given []tool.Effect
}

// Has reports whether the call has been granted an effect.
func (a *Approvals) Has(e tool.Effect) bool { return slices.Contains(a.Given, e) }

// Need asks the policy about an effect that the call has not been granted yet.
func (a *Approvals) Need(ctx context.Context, e tool.Effect) error {
	if a.Has(e) {
		return nil
	}
	if a.Grant.Approve != nil {
		if err := a.Grant.Approve(ctx, e); err != nil {
			return err
		}
	}
	a.Given = append(a.Given, e)
	return nil
}

// effectOn is what contacting a host means, given the addresses that it is known to have.
func effectOn(host string, addresses ...netip.Addr) tool.Effect {
	if LocalName(host) || slices.ContainsFunc(addresses, private) {
		return tool.Effect{Action: tool.Reach, Target: host}
	}
	return tool.Effect{Action: tool.Fetch, Target: host}
}

// LocalName reports whether a host is not public by its spelling alone, which is all there is to go by behind a proxy.
func LocalName(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return private(address)
	}
	dot := strings.LastIndexByte(host, '.')
	last := host[dot+1:]
	numeric := last == "" || '0' <= last[0] && last[0] <= '9' // such as 127.1, which some resolvers take for an address
	return dot < 0 || numeric || slices.Contains([]string{"localhost", "local", "localdomain", "internal", "lan", "home", "corp", "arpa"}, last)
}

func private(a netip.Addr) bool {
	a = a.Unmap().WithZone("")
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(a) }
	if in("64:ff9b::/96") { // NAT64 leads to the IPv4 address in the last four bytes.
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	// The list: "this network", carrier NAT and VPNs, two clouds' own services, and local IPv6 ranges.
	return !a.IsGlobalUnicast() || a.IsPrivate() ||
		slices.ContainsFunc([]string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "168.63.129.16/32", "fec0::/10", "64:ff9b:1::/48"}, in)
}
