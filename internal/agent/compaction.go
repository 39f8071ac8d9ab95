package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"strings"
	"time"

	"hearth/internal/atomicfile"
	"hearth/internal/bill"
	"hearth/internal/compact"
	"hearth/internal/llm"
	"hearth/internal/session"
)

// full is the size at which a context must be compacted.
func full(m llm.Model) int { return m.Window * 7 / 10 }

// makeRoom compacts a context that is full, and gives up if that does not help.
func (a *Agent) makeRoom(ctx context.Context, t *task, e engine) error {
	s := a.Log.State()
	size, estimated := s.Tokens()
	// New results may fill a context again. What the provider counted right after a compaction should not.
	if size-estimated < full(e.Model) {
		t.crowded = 0
	}
	if size < full(e.Model) {
		return nil
	}
	const tries = 3
	if t.crowded++; t.crowded > tries || s.Fixed() >= full(e.Model) {
		return noRoom(s, e.Model)
	}
	return a.compact(ctx, e, "the context reached 70% of the window")
}

func noRoom(s session.State, m llm.Model) error {
	return &stop{session.ContextFull, fmt.Sprintf("Stopped: compaction cannot make room on %s. Use an engine with a larger window, or shorten what fills this one:\n%s",
		m.Name, bill.Context(s, m.Window))}
}

// Compact replaces the conversation with a summary, at the user's request.
func (a *Agent) Compact(ctx context.Context, focus string) error {
	a.mendLog()
	if len(a.Log.State().Messages()) < 2 {
		return errors.New("there is nothing to compact yet")
	}
	e, err := a.open(ctx, a.Model().Name)
	if err != nil {
		return err
	}
	return a.compactWith(ctx, e, focus, "you asked for it")
}

// compact makes room with a summary if it can get one, and by masking old results if not.
func (a *Agent) compact(ctx context.Context, e engine, why string) error {
	err := a.compactWith(ctx, e, "", why)
	if err == nil || ctx.Err() != nil || errors.Is(err, errSensitive) || overBudget(err) {
		return err
	}
	return a.rewrite(e.Model, "", fmt.Sprintf("%s, and there is no summary (%s)", why, strings.SplitN(err.Error(), "\n", 2)[0]))
}

func (a *Agent) compactWith(ctx context.Context, e engine, focus, why string) error {
	const longestSummary, shortest = 8000, 400
	s := a.Log.State()
	size, _ := s.Tokens()
	instruction := session.NotePart(compact.Instruction(focus))
	r := s.With(instruction).Request()
	r.Cache, r.MaxTokens = llm.CacheRead, min(longestSummary, outputLimit(e.Model, size+instruction.Tokens()))
	if warm, _ := cached(s, e.Model, time.Now()); warm <= s.Fixed() {
		r.Cache = llm.CacheNone
	}
	if r.MaxTokens < shortest {
		return errors.New("a request for one would not fit")
	}
	a.Front.Show(Live{Status: "compacting"})
	defer a.Front.Show(Live{Restart: true})
	response, err := a.call(ctx, e, session.Compaction, why, r)
	if err != nil {
		return err
	}
	summary := strings.TrimSpace(response.Message.Text())
	if summary == "" || response.Stop != llm.StopEnd || len(response.Message.Calls()) > 0 {
		return errors.New("the model did not write a whole summary")
	}
	return a.rewrite(e.Model, summary, why)
}

// rewrite archives the conversation and replaces it, provided that this makes room.
func (a *Agent) rewrite(m llm.Model, summary, why string) error {
	s := a.Log.State()
	archive := filepath.Join(a.outputs(s), "archive")
	r := s.Request()
	old, before := r.Messages, r.Tokens()
	r.Messages = compact.Plan{State: s, Window: m.Window, Archive: archive, Fresh: summary}.Messages()
	size, _ := s.Tokens()
	switch after := r.Tokens(); {
	case after >= full(m):
		return noRoom(s, m)
	case after >= before && size < full(m):
		return errors.New("the conversation is already shorter than its summary")
	}
	if err := atomicfile.WritePrivate(filepath.Join(archive, fmt.Sprintf("%06d.txt", s.Seq)), []byte(compact.Transcript(old))); err != nil {
		return err
	}
	a.Log.Append(session.Entry{Rewrite: &session.Rewrite{Cause: session.Compacted, Messages: r.Messages, Summary: cmp.Or(summary, s.Summary)}})
	a.notice("Compacted from %d to about %d tokens, because %s.", size, r.Tokens(), why)
	return a.Log.Err()
}
