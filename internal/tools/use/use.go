// Package use is the one tool that reaches all further capabilities,
// so that adding one never changes the prefix of a running session.
package use

import (
	"encoding/json"
	"fmt"
	"strings"

	"hearth/internal/tool"
)

// A Capability is a tool behind `use`.
type Capability struct {
	tool.Tool
	// Signature sketches its input, so that the first call is right.
	Signature string
}

type input struct {
	Name  string                     `json:"name" desc:"The capability"`
	Input map[string]json.RawMessage `json:"input,omitempty" desc:"Its arguments"`
}

// Tool returns `use`. A call with wrong input is answered with the capability's full schema.
func Tool(capabilities ...Capability) tool.Tool {
	var names []string
	var description strings.Builder
	description.WriteString("Call one of these capabilities:")
	for _, c := range capabilities {
		names = append(names, c.Spec.Name)
		fmt.Fprintf(&description, "\n%s %s: %s", c.Spec.Name, c.Signature, c.Spec.Description)
	}
	return tool.New("use", description.String(), func(env tool.Env, in input) (tool.Call, error) {
		for _, c := range capabilities {
			if c.Spec.Name != in.Name {
				continue
			}
			args := []byte("{}")
			if in.Input != nil {
				args, _ = json.Marshal(in.Input) // It was just decoded.
			}
			call, err := c.Prepare(env, string(args))
			call.Subject = strings.TrimSpace(in.Name + " " + call.Subject)
			return call, err
		}
		return tool.Call{}, fmt.Errorf("there is no capability %q. Use one of: %s", in.Name, strings.Join(names, ", "))
	})
}
