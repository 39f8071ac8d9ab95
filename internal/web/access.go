package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// ServeHTTP is the one way in: no route sees a request that has not passed it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-DNS-Prefetch-Control", "off")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	script := strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(bearer), s.Token)
	cookie, err := r.Cookie(cookieName(r))
	browser := err == nil && s.Token != "" && same(cookie.Value, s.cookieValue())
	switch {
	case !s.ownHost(r):
		deny(w, r, http.StatusForbidden, "This host name is not the server's. To use it, start `hearth serve` with --host.")
	case foreign(r):
		deny(w, r, http.StatusForbidden, "Requests from other sites are refused.")
	case r.Method == http.MethodGet && !isAPI(r) && same(r.URL.Query().Get("token"), s.Token):
		s.exchange(w, r)
	case script || browser && (r.Method == http.MethodGet || r.Header.Get("Origin") != ""):
		s.mux.ServeHTTP(w, r)
	default:
		h.Set("WWW-Authenticate", "Bearer")
		deny(w, r, http.StatusUnauthorized, "A token is needed. Open the address that `hearth serve` printed, or send Authorization: Bearer.")
	}
}

func same(given, secret string) bool {
	return secret != "" && hmac.Equal([]byte(given), []byte(secret))
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// ownHost turns away a page whose name has been pointed at this machine.
func (s *Server) ownHost(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	if slices.ContainsFunc(append([]string{"localhost"}, s.Hosts...), func(h string) bool { return strings.EqualFold(h, name) }) {
		return true
	}
	ip, err := netip.ParseAddr(name)
	own, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (ip.IsLoopback() || own != nil && own.AddrPort().Addr().Unmap() == ip)
}

// foreign reports whether another site, or another port of this machine, made the request.
// It may only lead the user here by a link.
func foreign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(u.Host, r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && (isAPI(r) || r.Header.Get("Sec-Fetch-Dest") != "document")
}

// cookieName differs by port, since cookies do not.
func cookieName(r *http.Request) string { return "hearth" + (&url.URL{Host: r.Host}).Port() }

func (s *Server) cookieValue() string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte("cookie"))
	return hex.EncodeToString(mac.Sum(nil))
}

// exchange takes the token out of the address bar.
func (s *Server) exchange(w http.ResponseWriter, r *http.Request) {
	const month = 30 * 24 * 60 * 60
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: s.cookieValue(), Path: "/", MaxAge: month,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	})
	query := r.URL.Query()
	query.Del("token")
	to := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}
	http.Redirect(w, r, to.String(), http.StatusSeeOther)
}

// deny answers a stranger, who is not served even the style sheet.
func deny(w http.ResponseWriter, r *http.Request, status int, why string) {
	if isAPI(r) {
		writeJSON(w, status, problem{why})
		return
	}
	http.Error(w, viewOf(r).t(why), status)
}
