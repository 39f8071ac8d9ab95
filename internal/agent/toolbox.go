package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/llm"
	"hearth/internal/tool"
	"hearth/internal/tools/files"
	"hearth/internal/tools/search"
	"hearth/internal/tools/shell"
	"hearth/internal/tools/use"
)

// A toolbox is the seven tools, in the order that the model sees them.
type toolbox struct {
	tools []tool.Tool
	shell *shell.Shell
}

func (a *Agent) newToolbox() toolbox {
	sh := shell.New(a.environment())
	return toolbox{shell: sh, tools: []tool.Tool{
		files.Read(), files.Write(), files.Edit(), search.Glob(), search.Grep(), sh.Tool(),
		use.Tool(
			use.Capability{Tool: sh.JobTool(), Signature: "{action: list|wait|output|stop, id?, timeout?}"},
			use.Todo(), use.Ask(), use.History(a.Timeline), use.Trash(a.Snapshots),
		),
	}}
}

// toolbox returns the tools for the thread as it is now.
func (a *Agent) toolbox() toolbox {
	if a.Log.State().Private {
		return a.private
	}
	return a.public
}

func (b toolbox) specs() (specs []llm.ToolSpec) {
	for _, t := range b.tools {
		specs = append(specs, t.Spec)
	}
	return specs
}

// find returns the named tool, or one that only says which there are.
func (b toolbox) find(name string) tool.Tool {
	if i := slices.IndexFunc(b.tools, func(t tool.Tool) bool { return t.Spec.Name == name }); i >= 0 {
		return b.tools[i]
	}
	return tool.Tool{Prepare: func(tool.Env, string) (tool.Call, error) {
		var names []string
		for _, t := range b.tools {
			names = append(names, t.Spec.Name)
		}
		return tool.Call{}, fmt.Errorf("there is no tool %q. Call one of: %s", name, strings.Join(names, ", "))
	}}
}

func (a *Agent) env() tool.Env {
	const page = 14_000
	s := a.Log.State()
	env := tool.Env{Dir: a.Dir, Root: a.Root, Outputs: a.outputs(s), PageTokens: page, Memory: s.Thread, Unmask: a.Masker.Unmask, Ask: a.askOpen}
	if window := a.Model().Window; window > 0 {
		env.PageTokens = min(page, window/6)
	}
	return env
}

func (a *Agent) askOpen(ctx context.Context, question string, choices []string) (string, error) {
	answer, err := a.ask(ctx, Question{Title: question, Open: true, Choices: choices})
	if errors.Is(err, errNobody) {
		return "", fmt.Errorf("%w. Decide for yourself, and say in your answer what you assumed", err)
	}
	return answer.Text, err
}

// Jobs counts the commands that are running in the background.
func (a *Agent) Jobs() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.public.shell.Running() + a.private.shell.Running()
}
