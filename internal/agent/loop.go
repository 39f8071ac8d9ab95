package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/internal/llm"
	"hearth/internal/session"
)

// A task is what the loop keeps while it answers one prompt.
type task struct {
	progress
	engine     string   // the one that took the last step
	unapproved []string // calls that needed an approval which nobody could give
	crowded    int      // compactions in a row after which the context was still full
	pushed     bool     // a Stop hook has already sent the model back to work
	halted     error    // why a hook has ended the task
	trial      trial
}

// A stop ends a task for a reason that is not a plain failure.
type stop session.End

func (s *stop) Error() string { return s.Detail }

// Run answers a prompt. However it ends, the log is left ready for the next one.
func (a *Agent) Run(ctx context.Context, in Input) session.End {
	t := &task{}
	if err := a.begin(ctx, in); err != nil {
		return Ending(ctx, err)
	}
	err := a.work(ctx, t)
	if err == nil && t.unapproved != nil {
		err = &stop{session.NeedsApproval, "Not run, because nobody could approve it: " + strings.Join(t.unapproved, "; ") + ". Use --allow or --mode to permit it."}
	}
	end := Ending(ctx, err)
	a.finish(end)
	if err := a.Log.Sync(); err != nil {
		return Ending(ctx, err)
	}
	return end
}

func (a *Agent) work(ctx context.Context, t *task) error {
	a.watchBackground(ctx)
	a.delegate(ctx)
	for range a.MaxTurns {
		response, err := a.think(ctx, t)
		if err != nil {
			return err
		}
		results, err := a.act(ctx, t, response)
		if err != nil {
			return err
		}
		if err := a.review(t, response, results); err != nil {
			return err
		}
		steered := a.steer(ctx)
		if steered || len(results) > 0 || response.Stop != llm.StopEnd {
			continue
		}
		if done, err := a.conclude(ctx, t, response.Message.Text()); done || err != nil {
			return err
		}
	}
	return &stop{session.MaxTurns, fmt.Sprintf("Stopped at the limit of %d steps for one prompt (--max-turns).%s", a.MaxTurns, a.standing())}
}

// conclude handles a reply that calls no tool. It reports whether that was the task's answer.
func (a *Agent) conclude(ctx context.Context, t *task, answer string) (bool, error) {
	switch s := a.Log.State(); {
	case s.Aside != nil && s.Private:
		return !a.release(ctx, answer), ctx.Err()
	case s.Aside != nil && !a.accept(t, answer):
		return false, nil
	}
	return a.mayStop(ctx, t, answer)
}

// Ending says how something ended, given its error.
func Ending(ctx context.Context, err error) session.End {
	s, stopped := errors.AsType[*stop](err)
	switch {
	case err == nil:
		return session.End{Reason: session.Done}
	case ctx.Err() != nil:
		return session.End{Reason: session.Interrupted}
	case stopped:
		return session.End(*s)
	}
	return session.End{Reason: session.Failed, Detail: err.Error()}
}
