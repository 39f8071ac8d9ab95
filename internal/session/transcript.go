package session

import (
	"slices"

	"hearth/internal/llm"
)

// A transcript is a list of messages that only grows, so that copies of it stay valid.
type transcript struct {
	closed []llm.Message // ends with an assistant message
	open   llm.Message   // the user message that is being put together
}

// Messages returns the conversation as a model is sent it.
func (t transcript) Messages() []llm.Message {
	if len(t.open.Parts) == 0 {
		return slices.Clip(t.closed)
	}
	return append(slices.Clip(t.closed), t.open)
}

func (t *transcript) add(m llm.Message) {
	if m.Role == llm.User {
		t.open = llm.Message{Role: llm.User, Parts: append(t.open.Parts, m.Parts...), Private: t.open.Private || m.Private}
		return
	}
	if len(t.open.Parts) > 0 {
		t.closed = append(t.closed, t.open)
	}
	t.closed, t.open = append(t.closed, m), llm.Message{}
}
