package responses

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"hearth/internal/engine/wire"
	"hearth/internal/llm"
)

// Send is the wire.Protocol.
func Send(ctx context.Context, x *wire.Exchange) error {
	r := reply{Exchange: x}
	return x.Post(ctx, "responses", encode(x), r.event, r.whole)
}

type reply struct {
	*wire.Exchange
	items   []gjson.Result // those finished so far
	refused bool
}

func (r *reply) event(e gjson.Result) error {
	switch strings.TrimPrefix(e.Get("type").Str, "response.") {
	case "output_text.delta", "refusal.delta":
		r.Emit(llm.Chunk{Text: e.Get("delta").Str})
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		r.Emit(llm.Chunk{Reasoning: e.Get("delta").Str})
	case "function_call_arguments.delta":
		r.Emit(llm.Chunk{})
	case "output_item.done":
		r.items = append(r.items, e.Get("item"))
	case "completed", "incomplete", "failed":
		return r.finish(e.Get("response"))
	}
	return nil
}

func (r *reply) whole(response gjson.Result) error {
	if !response.Get("output").IsArray() {
		return wire.ErrCut
	}
	err := r.finish(response)
	r.Emit(llm.Chunk{Text: r.Response.Message.Text()})
	return err
}

func (r *reply) finish(response gjson.Result) error {
	if u := response.Get("usage"); u.IsObject() {
		r.SetTotals(u.Get("input_tokens").Int(), u.Get("input_tokens_details.cached_tokens").Int(),
			u.Get("input_tokens_details.cache_write_tokens").Int(), u.Get("output_tokens").Int())
	}
	status := response.Get("status").Str
	if status == "failed" || status == "cancelled" {
		return r.Failure(response)
	}
	if all := response.Get("output").Array(); len(all) > len(r.items) {
		r.items = all
	}
	for _, item := range r.items {
		r.add(item)
	}
	switch reason := response.Get("incomplete_details.reason").Str; {
	case r.refused || reason == "content_filter":
		return r.Finish("refusal")
	case status == "incomplete":
		return r.Finish("length")
	}
	return r.Finish("stop")
}

func (r *reply) add(item gjson.Result) {
	p := llm.Part{Opaque: string(wire.JSON(opaque{ID: item.Get("id").Str, Phase: item.Get("phase").Str}))}
	switch item.Get("type").Str {
	case "reasoning":
		p = llm.Part{Reasoning: &llm.Reasoning{Text: cmp.Or(join(item, "summary.#.text"), join(item, "content.#.text"))}}
		if item.Get("encrypted_content").Str != "" { // without it, the server would look for a stored item
			p.Opaque = item.Raw
		}
	case "message":
		refusal := join(item, "content.#.refusal")
		p.Text, r.refused = join(item, "content.#.text")+refusal, r.refused || refusal != ""
	case "function_call":
		p.Call = &llm.ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Args: item.Get("arguments").Str}
	default:
		return
	}
	r.Add(p)
}

func join(item gjson.Result, path string) string {
	var all strings.Builder
	for _, text := range item.Get(path).Array() {
		all.WriteString(text.Str)
	}
	return all.String()
}
