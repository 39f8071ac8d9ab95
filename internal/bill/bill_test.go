package bill

import (
	"strings"
	"testing"

	"hearth/internal/llm"
	"hearth/internal/session"
)

func TestAForkPaysOnlyForItsOwnRequests(t *testing.T) {
	items, err := Items("../session/testdata/v1.jsonl")
	if err != nil || len(items) != 1 || items[0].Session != "forked" || items[0].Project != "/project" {
		t.Error(items, err)
	}
}

func TestFormats(t *testing.T) {
	r, _ := NewReport("Project")
	usage := llm.Usage{Input: 10, CacheRead: 90, Output: 5}
	r.Add(Item{Project: "=cmd|x", Request: session.Request{Usage: usage, USD: new(0.5), Saved: 0.25}}, Item{Project: "b\x1b[2J", Request: session.Request{Usage: usage}})
	for format, wants := range map[string][]string{
		"table": {"90.0%", "$0.5000 + unknown", "b␛[2J"},
		"json":  {`"cost_usd":0.5,"saved_usd":0.25`, `"cost_usd":null`},
		"csv":   {"\n'=cmd|x,1,10,90,0,5,0.900000,0.500000,0.250000", ",0.900000,,"},
	} {
		var out strings.Builder
		err := r.Write(&out, format)
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%q is missing from:\n%s%v", want, &out, err)
			}
		}
	}
}
