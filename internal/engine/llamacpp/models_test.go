package llamacpp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func quiet(string, int64, int64) {}

// hub serves one repository whose files each hold their own name.
func hub(t *testing.T, files ...string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, rest, ok := strings.Cut(r.URL.Path, "/resolve/"); ok {
			_, name, _ := strings.Cut(rest, "/")
			fmt.Fprint(w, name)
			return
		}
		var entries []any
		for _, f := range files {
			entries = append(entries, map[string]any{"path": f, "size": len(f), "lfs": map[string]string{"oid": fmt.Sprintf("%x", sha256.Sum256([]byte(f)))}})
		}
		_ = json.NewEncoder(w).Encode(entries)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	return server
}

func TestPullChoosesTheFilesAndThenNeedsNoNetwork(t *testing.T) {
	server := hub(t, "m-UD-Q4_K_M.gguf", "m-Q4_K_M.gguf", "mmproj-F16.gguf", "m-BF16.gguf", "m.safetensors",
		"Q8_0/m-Q8_0-00002-of-00002.gguf", "Q8_0/m-Q8_0-00001-of-00002.gguf")
	store := Store{t.TempDir()}
	for name, want := range map[string]string{"o/r:F16": "one of: m-q8_0, m-bf16", "../r": "neither", "o/r:../x": "neither", "absent.gguf": "no model file"} {
		if _, err := store.Pull(t.Context(), name, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for range 2 {
		for _, c := range [][2]string{
			{"o/r:UD-Q4_K_M", "m-UD-Q4_K_M.gguf"}, {"hf.co/o/r:q8_0", "m-Q8_0-00001-of-00002.gguf"},
			{"o/r:m-BF16.gguf", "m-BF16.gguf"}, {"o/r:m-Q4_K_M.gguf", "m-Q4_K_M.gguf"}, {"o/r", "m-Q4_K_M.gguf"},
		} {
			if file, err := store.Pull(t.Context(), c[0], quiet); err != nil || filepath.Base(file) != c[1] {
				t.Errorf("%s: got %s, %v", c[0], file, err)
			}
		}
		server.Close()
	}
	files := store.Downloaded()
	last := slices.IndexFunc(files, func(f string) bool { return strings.Contains(f, "00002-of") })
	if len(files) != 5 || os.Remove(files[last]) != nil || store.Model("o/r:Q8_0") != "" {
		t.Errorf("a model that lacks a part counts as whole; files %q", files)
	}
}

func TestASuggestedModelMustMatchItsPin(t *testing.T) {
	s := Suggestions()[0]
	hub(t, s.file) // by the hub's own hash, this impostor is sound
	files, err := hubName{repo: strings.Split(s.Name, ":")[0]}.resolve(t.Context())
	if err != nil || files[0].SHA256 != s.sha256 || !strings.Contains(files[0].URL, s.revision) {
		t.Errorf("got %+v, %v", files, err)
	}
	for _, s := range Suggestions() {
		n, _ := parseName(s.Name)
		if _, err := n.choose([]string{s.file}); err != nil || len(s.sha256) != 64 || s.Size > s.Memory*6/10 {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestSuggestFitsTheMemory(t *testing.T) {
	for memory, want := range map[int64]string{0: "-2B", 7.6e9: "-4B", 16 << 30: "-9B", 24 << 30: "-9B", 64 << 30: "-35B"} {
		if got := Suggest(memory).Name; !strings.Contains(got, want) {
			t.Errorf("%d: got %s", memory, got)
		}
	}
}
