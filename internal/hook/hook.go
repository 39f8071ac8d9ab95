// Package hook runs the user's commands at points of a session, speaking Claude Code's protocol.
package hook

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/internal/config"
	"hearth/internal/tool"
)

// The events.
const (
	SessionStart     = "SessionStart"
	UserPromptSubmit = "UserPromptSubmit"
	PreToolUse       = "PreToolUse"
	PostToolUse      = "PostToolUse"
	Stop             = "Stop"
)

// A Runner runs one session's hooks. The zero Runner has none.
type Runner struct {
	Hooks      map[string][]config.HookGroup
	Dir, Root  string
	Env        []string // the hooks' environment
	SessionID  string
	Transcript string // the session's log
	// Confine, if set, rewrites each hook's command to run in a sandbox. If it fails, the turn halts.
	Confine func(*exec.Cmd) error
}

// An Event is a point of a session.
type Event struct {
	Name string
	Mode string // the permission mode

	Source string // SessionStart: startup, resume, clear or compact
	Prompt string // UserPromptSubmit

	// PreToolUse and PostToolUse: the call as the model made it.
	Tool, Args, CallID string
	Result             tool.Result // PostToolUse, which does not run if it Failed

	Answer    string // Stop: the model's last message
	Continued bool   // Stop: a Stop hook has already kept this turn going
}

// An Outcome is what the hooks of an event want. The zero Outcome is to go on.
type Outcome struct {
	// Block, unless "", is why to refuse the prompt or the call, what to tell the model after
	// a call, or at Stop what it must still do.
	Block string
	// Halt, unless "", is why the turn must end now. It is for the user, and outranks Block.
	Halt string
	// Ask, unless "", is why the user must approve a call. Allow spares a call the policy's
	// question, though not its denial.
	Ask   string
	Allow bool

	Args     string   // unless "", replaces the call's arguments, which must be prepared and judged anew
	Context  string   // to add for the model
	Messages []string // for the user: the hooks' own, and which of them failed
}

// Run runs the matching hooks side by side and merges their answers, the strictest winning.
func (r Runner) Run(ctx context.Context, e Event) (o Outcome) {
	if len(r.Hooks[e.Name]) == 0 || e.Name == PostToolUse && e.Result.Failed {
		return o
	}
	call := translate(e.Tool, e.Args, r.Dir)
	hooks := r.matching(e, call, &o)
	input := r.input(e, call)
	replies := make([]reply, len(hooks))
	var running sync.WaitGroup
	for i, h := range hooks {
		running.Go(func() { replies[i] = r.exec(ctx, h, input) })
	}
	running.Wait()
	for _, reply := range replies {
		reply.apply(e.Name, call, &o)
	}
	o.Allow = o.Allow && o.Ask == "" && o.Block == "" && o.Halt == ""
	return o
}

func (r Runner) matching(e Event, c call, o *Outcome) (hooks []config.Hook) {
	names := map[string][]string{SessionStart: {e.Source}, PreToolUse: c.names, PostToolUse: c.names}[e.Name]
	for _, group := range r.Hooks[e.Name] {
		ok, err := matches(group.Matcher, names)
		if err != nil {
			o.Messages = append(o.Messages, fmt.Sprintf("The %s matcher %q is not valid: %v", e.Name, group.Matcher, err))
		}
		for _, h := range group.Hooks {
			if ok && !slices.ContainsFunc(hooks, func(other config.Hook) bool { return other.Command == h.Command }) {
				hooks = append(hooks, h)
			}
		}
	}
	return hooks
}

// matches takes plain names, such as Edit|Write, exactly, and anything else as a regular expression.
func matches(matcher string, names []string) (bool, error) {
	if names == nil || matcher == "" || matcher == "*" {
		return true, nil
	}
	if !strings.ContainsAny(matcher, `\.+*?()[]{}^$`) {
		listed := strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) })
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(listed, name) }), nil
	}
	re, err := regexp.Compile(matcher)
	return err == nil && slices.ContainsFunc(names, re.MatchString), err
}
