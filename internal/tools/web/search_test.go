package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hearth/internal/tool"
)

// A fakeService answers in memory, and notes what it was sent.
type fakeService struct {
	status int
	body   string
	got    []string
}

func (f *fakeService) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	f.got = append(f.got, oneLine(fmt.Sprintln(r.Method, r.URL, r.Header.Get("X-Subscription-Token"), r.Header.Get("Authorization"), string(body))))
	w := httptest.NewRecorder()
	w.Header().Set("Location", "https://elsewhere.example/")
	w.WriteHeader(f.status)
	_, _ = w.WriteString(f.body)
	return w.Result(), nil
}

func (f *fakeService) search(t *testing.T, variable, value string) string {
	getenv := func(name string) string { return map[string]string{variable: value}[name] }
	call, err := searchTool(getenv, f).Prepare(tool.Env{}, `{"query":"a&b 中"}`)
	if err != nil {
		return err.Error()
	}
	result, err := call.Run(t.Context(), tool.Grant{})
	if e := call.Effects[0]; e.Action != tool.Fetch || !strings.Contains(f.got[0], "//"+e.Target) {
		t.Errorf("the effect %v is not the request %s", e, f.got[0])
	}
	if err != nil {
		return err.Error()
	}
	return result.Text
}

func TestSearchServices(t *testing.T) {
	const results = `{"results":[{"title":"Q&A","url":"https://a.example/","content":"It's\nhere"}]}`
	const duck = `<div class="result result--ad"><a class="result__a" href="https://ad.example">Buy</a></div>
		<div class="result web-result"><h2><a class="result__a" href="%s">Q&amp;A</a></h2><a class="result__snippet">It&#x27;s <b>here</b></a></div>`
	const query = "q=a%26b+%E4%B8%AD"
	for _, c := range []struct{ variable, value, body, request string }{
		{BraveKey, "k1\r\n", `{"web":{"results":[{"title":"Q&amp;A","url":"https://a.example/","description":"It&#x27;s here"}]}}`,
			"GET https://api.search.brave.com/res/v1/web/search?count=8&" + query + "&text_decorations=false k1"},
		{TavilyKey, "k2", results, `POST https://api.tavily.com/search Bearer k2 {"max_results":8,"query":"a\u0026b 中"}`},
		{SearXNGURL, "http://s.example:8888/sx/", results, "GET http://s.example:8888/sx/search?format=json&" + query},
		{SearXNGURL, "http://s.example/search", results, "GET http://s.example/search?format=json&" + query},
		{"", "", fmt.Sprintf(duck, "https://a.example/"), "POST https://html.duckduckgo.com/html/ " + query},
		{"", "", fmt.Sprintf(duck, "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F&rut=1"), "POST https://html.duckduckgo.com/html/ " + query},
	} {
		f := &fakeService{status: 200, body: c.body}
		if got := f.search(t, c.variable, c.value); got != "Q&A\nhttps://a.example/\nIt's here" || f.got[0] != c.request {
			t.Errorf("%s: sent %q, got %q", c.variable, f.got, got)
		}
	}
}

func TestARefusalIsNotAnEmptyResult(t *testing.T) {
	for _, c := range []struct {
		variable, value string
		status          int
		body, want      string
	}{
		{"", "", 202, "", "rationed"},
		{"", "", 200, "<p>Are you human?", "not a page of results"},
		{"", "", 200, `<div class="no-results">`, "No results."},
		{BraveKey, "k", 429, "", "check BRAVE_API_KEY"},
		{BraveKey, "k", 302, "", "HTTP 302"}, // Following it would take the key along.
		{TavilyKey, "k", 200, `{"results":[]}`, "No results."},
		{SearXNGURL, "http://s.example", 403, "", "search.formats"},
		{SearXNGURL, "http://s.example", 200, "<html>", "not a list"},
		{SearXNGURL, "s.example", 200, "", "SEARXNG_URL: only URLs"},
	} {
		f := &fakeService{status: c.status, body: c.body}
		if got := f.search(t, c.variable, c.value); !strings.Contains(got, c.want) || len(f.got) > 1 {
			t.Errorf("%+v: got %q after %d requests", c, got, len(f.got))
		}
	}
}
