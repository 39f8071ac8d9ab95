package host

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"hearth/internal/agent"
	"hearth/internal/timeline"
)

const moveArgs = "[TASK] [files|conversation]"

func tasks(ctx context.Context, in invocation) (Done, error) {
	text, err := timeline.Tasks(ctx, in.Log.State(), in.Snapshots)
	return Done{Output: text}, err
}

func undo(ctx context.Context, in invocation) (Done, error) { return move(ctx, in, timeline.Move{}) }

func redo(ctx context.Context, in invocation) (Done, error) {
	return move(ctx, in, timeline.Move{Redo: true})
}

func move(ctx context.Context, in invocation, m timeline.Move) (Done, error) {
	for word := range strings.FieldsSeq(strings.ToLower(in.args)) {
		var err error
		switch strings.TrimLeft(word, "-") {
		case "files":
			m.Files = true
		case "conversation":
			m.Conversation = true
		default:
			if m.Task, err = strconv.Atoi(word); err != nil {
				return Done{}, fmt.Errorf("%q does not fit %s", word, moveArgs)
			}
		}
	}
	in.Log.Retry()
	agent.Recover(in.Log)
	plan, err := in.Timeline().Plan(ctx, m)
	if err != nil {
		return Done{}, err
	}
	answer, err := in.Front.Ask(ctx, agent.Question{Title: "Go ahead?", Detail: plan.Preview(), Diff: plan.Diff()})
	if !answer.Yes {
		return Done{Output: "Nothing was changed."}, err
	}
	report, err := plan.Apply(ctx)
	return Done{Output: report}, err
}
