package local

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hearth/internal/config"
	"hearth/internal/llm"
)

// routes are a server's answers by path. A leading status replaces 200.
type routes map[string]string

func (r routes) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, ok := r[req.URL.Path]
	var status int
	if _, err := fmt.Sscanf(body, "%d", &status); err == nil {
		w.WriteHeader(status)
	} else if !ok {
		w.WriteHeader(http.StatusNotFound)
	}
	sent, _ := io.ReadAll(req.Body)
	fmt.Fprint(w, strings.ReplaceAll(body, "$sent", string(sent)))
}

func settings(t *testing.T, h http.Handler, provider, model string) config.Engine {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	e, _ := config.Preset(provider, model)
	e.Kind, e.Local, e.Price, e.Vision = config.LocalService, true, &llm.Price{}, false
	e.BaseURL, e.FirstTokenTimeout = server.URL+"/v1", time.Minute
	return e
}

func llama() routes {
	return routes{
		"/v1/models": `{"data":[{"id":"m.gguf","owned_by":"llamacpp","meta":{"n_ctx_train":131072}}]}`,
		"/props":     `{"default_generation_settings":{"n_ctx":8192},"modalities":{"vision":true}}`,
	}
}

func ollama(show, running string) routes {
	return routes{
		"/v1/models": `{"data":[{"id":"m:latest","owned_by":"library"}]}`,
		"/api/tags": `{"models":[{"name":"big:120b-cloud"},{"name":"alias:latest","remote_host":"https://cloud.example"},
			{"name":"nomic-embed-text:latest"},{"name":"m:latest"},{"name":"n:8b"}]}`,
		"/api/ps":   `{"models":[` + running + `]}`,
		"/api/show": `{` + show + `"model_info":{"general.architecture":"a","a.context_length":131072}}`,
	}
}

func lmStudio(instances string) routes {
	return routes{
		"/api/tags": `{"error":"Unexpected endpoint"}`,
		"/api/v1/models": `{"models":[{"key":"e","type":"embedding"},
			{"key":"m","type":"llm","max_context_length":20000,"capabilities":{"vision":true},"loaded_instances":[` + instances + `]}]}`,
		"/api/v1/models/load": `{"load_config":$sent}`,
	}
}

func TestProbeReadsWhatTheServerReallyOffers(t *testing.T) {
	for _, c := range []struct {
		server          routes
		provider, model string
		window          int
		want            string
	}{
		{llama(), "", "", 0, "chat m.gguf 8192 vision"},
		{llama(), "llamacpp", "any-name", 100000, "chat m.gguf 8192 vision"},
		{llama(), "llamacpp", "", 4000, "chat m.gguf 4000 vision"},
		{routes{"/health": "", "/v1/models": `{"data":[{"id":"m","owned_by":"vllm","max_model_len":65536}]}`}, "", "", 0, "chat m 65536"},
		{ollama("", ""), "ollama", "", 0, "ollama m:latest 32768"},
		{ollama("", ""), "", "m", 0, "ollama m:latest 32768"},
		{ollama("", ""), "ollama", "m", 500000, "ollama m:latest 131072"},
		{ollama("", `{"name":"n:8b","context_length":4096}`), "ollama", "", 0, "ollama n:8b 32768"},
		{ollama("", `{"name":"n:8b","context_length":65536}`), "ollama", "", 0, "ollama n:8b 65536"},
		{ollama(`"parameters":"top_k 1\nnum_ctx   16384","capabilities":["vision"],`, ""), "ollama", "m", 0, "ollama m:latest 16384 vision"},
		{ollama("", ""), "vllm", "alias", 0, "ollama alias:latest 131072 remote"},
		{ollama(`"remote_host":"https://cloud.example",`, ""), "ollama", "unlisted", 0, "ollama unlisted 131072 remote"},
		{lmStudio(`{"id":"m","config":{"context_length":4096}}`), "", "", 0, "chat m 4096 vision"},
		{lmStudio(""), "lmstudio", "m", 0, "chat m 20000 vision"},
		{routes{"/v1/models": `{"data":[{"id":"m"}]}`}, "", "", 0, "chat m 32768"},
		{routes{}, "", "m", 9000, "chat m 9000"},
	} {
		e := settings(t, c.server, c.provider, c.model)
		e.Window = c.window
		e, err := Probe(t.Context(), e, nil, func(string) {})
		got := fmt.Sprint(e.Dialect.Wire, " ", e.ID, " ", e.Window)
		if e.Vision {
			got += " vision"
		}
		if !e.Local && e.Price == nil {
			got += " remote"
		}
		if err != nil || got != c.want || e.MaxOutput < 1 || e.MaxOutput > e.Window/2 || !strings.HasSuffix(e.Origin, e.ID) {
			t.Errorf("got %q, %+v, %v; want %q", got, e.Model, err, c.want)
		}
	}
}

func TestProbeWaitsWhileTheModelLoads(t *testing.T) {
	var requests atomic.Int32
	e := settings(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= 3 {
			http.Error(w, "Loading model", http.StatusServiceUnavailable)
			return
		}
		llama().ServeHTTP(w, r)
	}), "llamacpp", "")
	notices := 0
	if e, err := Probe(t.Context(), e, nil, func(string) { notices++ }); err != nil || e.Window != 8192 || notices != 1 {
		t.Errorf("got %d tokens, %d notices, %v", e.Window, notices, err)
	}
}

func TestProbeFailuresSayWhatToDo(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		server          routes
		provider, model string
		kind            llm.Failure
		want            string
	}{
		{nil, "ollama", "", llm.Network, "run `ollama serve`"},
		{routes{"/health": "503 failed to allocate buffer"}, "", "", llm.OutOfMemory, MemoryAdvice},
		{routes{"/health": "503 Loading"}, "", "", llm.Overloaded, "Loading"},
		{routes{"/v1/models": "401"}, "", "m", llm.Unauthorized, "api_key_env"},
		{routes{"/api/tags": "500"}, "", "m", llm.Overloaded, "500"},
		{routes{"/api/tags": `{"models":[{"name":"big:cloud"}]}`}, "ollama", "", llm.BadRequest, "no local model"},
		{llama(), "ollama", "", llm.BadRequest, "is not Ollama"},
		{lmStudio(""), "lmstudio", "other", llm.BadRequest, "one of: m"},
	} {
		e := settings(t, c.server, c.provider, c.model)
		if e.FirstTokenTimeout = time.Nanosecond; c.server == nil {
			e.BaseURL = gone.URL
		}
		if _, err := Probe(t.Context(), e, nil, func(string) {}); llm.FailureOf(err) != c.kind || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s with %q", err, c.kind, c.want)
		}
	}
}
