package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
)

const (
	portFile    = "DevToolsActivePort" // which a browser writes into its profile while it can be debugged
	connectTime = time.Minute          // Chrome may first ask the user
)

var errDeclined = errors.New("the browser declined the connection. Ask the user to allow it")

// connect finds a browser, and says which.
func (b *Browser) connect(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	setting := strings.TrimSpace(b.getenv(Setting))
	if address := asAddress(setting); address != nil {
		if err := b.dial(ctx, address); err != nil {
			return "", fmt.Errorf("no browser answers at %s (%s): %w", address.Host, Setting, err)
		}
		return "Attached to the browser at " + address.Host + ".", nil
	}
	var profiles []string
	if setting == "" {
		profiles = userProfiles(runtime.GOOS, b.getenv)
	}
	for _, profile := range append(profiles, b.profile) {
		// A browser that has ended may have left its port file behind.
		if err := b.dialProfile(ctx, profile); err == nil || errors.Is(err, errDeclined) || ctx.Err() != nil {
			return "Attached to the running browser of " + profile + ".", err
		}
	}
	return b.launch(ctx, setting)
}

// asAddress reads a port, a host and port, or a URL. It returns nil for anything else, such as a program.
func asAddress(setting string) *url.URL {
	if _, err := strconv.ParseUint(setting, 10, 16); err == nil {
		setting = "127.0.0.1:" + setting
	}
	if u, err := url.Parse(setting); err == nil && u.Host != "" {
		return u
	}
	if u, err := url.Parse("http://" + setting); err == nil && u.Port() != "" {
		return u
	}
	return nil
}

func userProfiles(system string, getenv func(string) string) (profiles []string) {
	under := func(variable, folder string) string {
		if getenv(variable) == "" {
			return ""
		}
		return filepath.Join(getenv(variable), folder)
	}
	root, names := cmp.Or(getenv("XDG_CONFIG_HOME"), under("HOME", ".config")), []string{"google-chrome", "microsoft-edge", "chromium"}
	switch system {
	case "darwin":
		root, names = under("HOME", "Library/Application Support"), []string{"Google/Chrome", "Microsoft Edge", "Chromium"}
	case "windows":
		root, names = getenv("LOCALAPPDATA"), []string{"Google/Chrome/User Data", "Microsoft/Edge/User Data", "Chromium/User Data"}
	}
	for _, name := range names {
		if root != "" {
			profiles = append(profiles, filepath.Join(root, name))
		}
	}
	return profiles
}

func (b *Browser) dialProfile(ctx context.Context, profile string) error {
	data, err := os.ReadFile(filepath.Join(profile, portFile))
	lines := strings.Fields(string(data))
	if len(lines) != 2 {
		return cmp.Or(err, errors.New(portFile+" is incomplete"))
	}
	return b.dial(ctx, &url.URL{Scheme: "ws", Host: "127.0.0.1:" + lines[0], Path: lines[1]})
}

func (b *Browser) dial(ctx context.Context, address *url.URL) error {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // Never through a proxy.
	if strings.HasPrefix(address.Scheme, "http") {
		path, err := socketPath(ctx, client, address)
		if err != nil {
			return err
		}
		address = &url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host, Path: path}
	}
	socket, response, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial closes it.
	if response != nil && response.StatusCode == http.StatusForbidden {
		return errDeclined
	}
	if err == nil {
		b.conn, b.port = newConn(socket), address.Port()
	}
	return err
}

// socketPath asks a debugging port where its WebSocket is. A port that was turned on inside the
// browser does not say, and has it at the plain path.
func socketPath(ctx context.Context, client *http.Client, address *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version)
	const path = "/devtools/browser"
	_, id, _ := strings.Cut(version.WebSocketDebuggerURL, path)
	return path + id, nil
}
