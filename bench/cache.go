package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	maxMarks     = 4
	lookBack     = 20  // positions searched from each mark, its own included
	toolPreamble = 346 // tokens that the service adds when a request has tools
	textWrapper  = 4   // estimated tokens around a text block
	toolWrapper  = 20  // and around a tool call or result
)

// Usage is what one request, or a whole run, is billed for.
type Usage struct {
	Input   int
	Write5m int
	Write1h int
	Read    int
	Output  int
	USD     float64
}

func (u Usage) context() int { return u.Input + u.Write5m + u.Write1h + u.Read }

func (u *Usage) add(v Usage) {
	*u = Usage{u.Input + v.Input, u.Write5m + v.Write5m, u.Write1h + v.Write1h, u.Read + v.Read, u.Output + v.Output, u.USD + v.USD}
}

// A tariff is a model's list prices in dollars per million tokens, and its limits in tokens.
type tariff struct {
	input, read, output  float64
	minCacheable, window int
}

var tariffs = map[string]tariff{
	"claude-sonnet-5-5": {2, 0.10, 10, 512, 1_000_000},
	"claude-sonnet-4-6": {3, 0.30, 15, 1024, 1_000_000},
	"claude-opus-5-5":   {4, 0.20, 20, 512, 1_000_000},
	"claude-haiku-5-5":  {0.10, 0.01, 0.50, 512, 100_000}, // Its dearer tier above this is left out.
	"claude-haiku-4-5":  {1, 0.10, 5, 4096, 200_000},
}

func (u *Usage) price(model string) {
	t := tariffs[model]
	u.USD = (t.input*(float64(u.Input)+1.25*float64(u.Write5m)+2*float64(u.Write1h)) +
		t.read*float64(u.Read) + t.output*float64(u.Output)) / 1e6
}

type digest = [sha256.Size]byte

// A position is a prefix of a request that ends with one block.
type position struct {
	hash   digest
	tokens int
	ttl    time.Duration // zero where the block has no mark
}

type entry struct {
	ttl  time.Duration
	used time.Time
}

// A cache follows Anthropic's documented prompt cache: entries are written at marks only,
// found by exact prefix within the look-back, and kept alive by reads.
type cache struct {
	entries map[digest]*entry
	counts  map[digest]int
	bpe     *codec.Codec
}

func newCache() *cache {
	return &cache{map[digest]*entry{}, map[digest]int{}, codec.NewO200kBase()}
}

func (c *cache) tokens(text string) int {
	key := sha256.Sum256([]byte(text))
	n, ok := c.counts[key]
	if !ok {
		var err error
		if n, err = c.bpe.Count(text); err != nil {
			panic(err)
		}
		c.counts[key] = n
	}
	return n
}

func (c *cache) positions(r *request) []position {
	var all []position
	at := position{hash: sha256.Sum256([]byte(r.Model))}
	if len(r.Tools) > 0 {
		at.tokens = toolPreamble
	}
	add := func(scope string, b block) {
		text := b.text()
		// The service leaves both of these out of the prompt.
		if b["defer_loading"] == true || strings.HasPrefix(text, "x-anthropic-billing-header") {
			return
		}
		at.hash = sha256.Sum256(fmt.Append(nil, at.hash, scope, b["type"], b["id"], b["tool_use_id"], text))
		at.tokens += c.tokens(text) + textWrapper
		if strings.HasPrefix(b.str("type"), "tool_") {
			at.tokens += toolWrapper - textWrapper
		}
		at.ttl = ttlOf(b.mark())
		all = append(all, at)
	}
	for _, b := range r.Tools {
		add("tool", b)
	}
	for _, b := range r.System {
		add("system", b)
	}
	for _, m := range r.Messages {
		for _, b := range m.Content {
			add(fmt.Sprint(m.Role, r.ToolChoice, r.Thinking, r.OutputConfig), b)
		}
	}
	if r.CacheControl != nil && len(all) > 0 {
		all[len(all)-1].ttl = ttlOf(r.CacheControl)
	}
	return all
}

func ttlOf(mark map[string]any) time.Duration {
	switch {
	case mark == nil:
		return 0
	case mark["ttl"] == "1h":
		return time.Hour
	}
	return 5 * time.Minute
}

// bill serves a request's input from the cache and stores its marked prefixes.
func (c *cache) bill(r *request, now time.Time) (Usage, error) {
	all := c.positions(r)
	if len(all) == 0 {
		return Usage{}, fmt.Errorf("messages: no content")
	}
	total := all[len(all)-1].tokens
	limits, ok := tariffs[r.Model]
	if !ok {
		return Usage{}, fmt.Errorf("model: no tariff for %s", r.Model)
	}
	if total > limits.window {
		return Usage{}, fmt.Errorf("prompt is too long: %d tokens > %d maximum", total, limits.window)
	}
	live := func(i int) *entry {
		if e := c.entries[all[i].hash]; e != nil && now.Sub(e.used) <= e.ttl {
			return e
		}
		return nil
	}
	var marks []int
	hit := -1
	for i, p := range all {
		if p.ttl == 0 {
			continue
		}
		if len(marks) > 0 && p.ttl > all[marks[len(marks)-1]].ttl {
			return Usage{}, fmt.Errorf("a ttl='1h' cache_control block must not come after a ttl='5m' one")
		}
		marks = append(marks, i)
		for j := i; j > max(hit, i-lookBack); j-- {
			if live(j) != nil {
				hit = j
			}
		}
	}
	if len(marks) > maxMarks {
		return Usage{}, fmt.Errorf("a maximum of %d blocks with cache_control may be provided, found %d", maxMarks, len(marks))
	}
	var u Usage
	for i := 0; i <= hit; i++ {
		if e := live(i); e != nil {
			e.used = now
		}
		u.Read = all[i].tokens
	}
	for _, i := range marks {
		p := all[i]
		if p.tokens < limits.minCacheable || live(i) != nil {
			continue
		}
		ttl := p.ttl
		if i < hit { // Nothing is paid for a mark inside the part read, so it buys no longer life.
			ttl = min(ttl, live(hit).ttl)
		} else if ttl == time.Hour {
			u.Write1h += p.tokens - u.context()
		} else {
			u.Write5m += p.tokens - u.context()
		}
		c.entries[p.hash] = &entry{ttl, now}
	}
	u.Input = total - u.context()
	return u, nil
}
