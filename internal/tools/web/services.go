package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// A search is one query, worded for one service.
type search struct {
	request *http.Request
	parse   func(body []byte) ([]hit, error)
	advice  string // for when the service refuses
}

func choose(getenv func(string) string, query string) (search, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	switch {
	case get(SearXNGURL) != "":
		return searXNG(get(SearXNGURL), query)
	case get(BraveKey) != "":
		return brave(get(BraveKey), query), nil
	case get(TavilyKey) != "":
		return tavily(get(TavilyKey), query), nil
	}
	return duckDuckGo(query), nil
}

func newRequest(method, address, body string, header http.Header) *http.Request {
	request, _ := http.NewRequest(method, address, strings.NewReader(body)) // Every address is a constant or was parsed.
	request.Header = header
	return request
}

func keyAdvice(variable string) string {
	return "Ask the user to check " + variable + " and its quota"
}

func searXNG(instance, query string) (search, error) {
	u, err := Parse(instance)
	if err != nil {
		return search{}, fmt.Errorf("%s: %w", SearXNGURL, err)
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/search") + "/search"
	u.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
	request := newRequest(http.MethodGet, u.String(), "", http.Header{"Accept": {"application/json"}})
	return search{request, parseResults, "Ask the user to check " + SearXNGURL + ", and that search.formats in its settings.yml lists json"}, nil
}

func tavily(key, query string) search {
	body, _ := json.Marshal(map[string]any{"query": query, "max_results": maxHits}) // A string and a number.
	header := http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	return search{newRequest(http.MethodPost, "https://api.tavily.com/search", string(body), header), parseResults, keyAdvice(TavilyKey)}
}

func parseResults(body []byte) ([]hit, error) {
	var answer struct{ Results []hit }
	if json.Unmarshal(body, &answer) != nil || answer.Results == nil {
		return nil, errors.New("the answer is not a list of results")
	}
	return answer.Results, nil
}

func brave(key, query string) search {
	values := url.Values{"q": {query}, "count": {strconv.Itoa(maxHits)}, "text_decorations": {"false"}}
	header := http.Header{"X-Subscription-Token": {key}, "Accept": {"application/json"}}
	request := newRequest(http.MethodGet, "https://api.search.brave.com/res/v1/web/search?"+values.Encode(), "", header)
	return search{request, parseBrave, keyAdvice(BraveKey)}
}

func parseBrave(body []byte) (hits []hit, err error) {
	var answer struct {
		Web struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	err = json.Unmarshal(body, &answer)
	for _, r := range answer.Web.Results {
		hits = append(hits, hit{html.UnescapeString(r.Title), r.URL, html.UnescapeString(r.Description)})
	}
	return hits, err
}

const keylessAdvice = "Search without a key is rationed. Try later, or ask the user to set " + BraveKey + ", " + TavilyKey + " or " + SearXNGURL

func duckDuckGo(query string) search {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	request := newRequest(http.MethodPost, "https://html.duckduckgo.com/html/", url.Values{"q": {query}}.Encode(), header)
	return search{request, parseDuckDuckGo, keylessAdvice}
}

func parseDuckDuckGo(body []byte) (hits []hit, err error) {
	page, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	remove(page, ofClass("result--ad"))
	for _, result := range dom.FindAllNodes(page, ofClass("result")) {
		link := dom.FindFirstNode(result, ofClass("result__a"))
		if link == nil {
			continue
		}
		address := attribute(link, "href")
		if u, err := url.Parse(address); err == nil && u.Host == "duckduckgo.com" {
			address = cmp.Or(u.Query().Get("uddg"), address) // Some links go through a counter.
		}
		hits = append(hits, hit{words(link), address, words(dom.FindFirstNode(result, ofClass("result__snippet")))})
	}
	if hits == nil && dom.FindFirstNode(page, ofClass("no-results")) == nil {
		return nil, errors.New("the answer is not a page of results. " + keylessAdvice)
	}
	return hits, nil
}

func ofClass(class string) func(*html.Node) bool {
	return func(n *html.Node) bool { return dom.HasClass(n, class) }
}
