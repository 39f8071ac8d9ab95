package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// respond writes the nth answer in the form that the request asked for.
func respond(w http.ResponseWriter, r *request, n int, content []block, stop string, u Usage) {
	answer := block{
		"id": fmt.Sprintf("msg_%024d", n), "type": "message", "role": "assistant", "model": r.Model,
		"content": content, "stop_reason": stop, "stop_sequence": nil,
		"usage": block{
			"input_tokens": u.Input, "output_tokens": u.Output,
			"cache_read_input_tokens": u.Read, "cache_creation_input_tokens": u.Write5m + u.Write1h,
			"cache_creation": block{"ephemeral_5m_input_tokens": u.Write5m, "ephemeral_1h_input_tokens": u.Write1h},
		},
	}
	if r.Stream {
		stream(w, answer, content)
	} else {
		send(w, answer)
	}
}

func send(w http.ResponseWriter, v block) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v) // A harness that hung up has still been billed.
}

func refuse(w http.ResponseWriter, status int, kind string, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	send(w, block{"type": "error", "error": block{"type": kind, "message": err.Error()}})
}

func stream(w http.ResponseWriter, answer block, content []block) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(name string, fields block) {
		fields["type"] = name
		data, _ := json.Marshal(fields)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
	}
	stop := answer["stop_reason"]
	answer["content"], answer["stop_reason"] = []block{}, nil
	event("message_start", block{"message": answer})
	for i, b := range content {
		head, delta := text(""), block{"type": "text_delta", "text": b["text"]}
		if b.str("type") == "tool_use" {
			input, _ := json.Marshal(b["input"])
			head = block{"type": "tool_use", "id": b["id"], "name": b["name"], "input": block{}}
			delta = block{"type": "input_json_delta", "partial_json": string(input)}
		}
		event("content_block_start", block{"index": i, "content_block": head})
		event("content_block_delta", block{"index": i, "delta": delta})
		event("content_block_stop", block{"index": i})
	}
	event("message_delta", block{"delta": block{"stop_reason": stop, "stop_sequence": nil}, "usage": answer["usage"]})
	event("message_stop", block{})
}
