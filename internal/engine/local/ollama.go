package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hearth/internal/config"
	"hearth/internal/llm"
)

type ollamaModel struct {
	Name        string
	RemoteHost  string `json:"remote_host"`
	RemoteModel string `json:"remote_model"`
	Context     int    `json:"context_length"`
}

func (m ollamaModel) remote() bool {
	return m.RemoteHost != "" || m.RemoteModel != "" || config.IsCloudModel(m.Name)
}

func (c *client) listOllama(ctx context.Context) (Listing, error) {
	var tags, running struct{ Models []ollamaModel }
	if err := c.ask(ctx, c.root+"/api/tags", nil, &tags); optional(err) != nil || tags.Models == nil {
		return Listing{}, cmp.Or(optional(err), c.isNot("Ollama"))
	}
	if err := optional(c.ask(ctx, c.root+"/api/ps", nil, &running)); err != nil {
		return Listing{}, err
	}
	l := Listing{Provider: "ollama"}
	for _, m := range tags.Models {
		served := Served{ID: m.Name, Remote: m.remote()}
		if i := slices.IndexFunc(running.Models, func(r ollamaModel) bool { return r.Name == m.Name }); i >= 0 {
			served.loaded, served.window = true, running.Models[i].Context
		}
		if !embeds(m.Name) {
			l.Models = append(l.Models, served)
		}
	}
	rank(l.Models)
	return l, nil
}

// describeOllama chooses the context that each request will ask for.
func (c *client) describeOllama(ctx context.Context, m *Served) error {
	var show struct {
		ollamaModel
		Capabilities []string
		Parameters   string
		Info         map[string]any `json:"model_info"`
	}
	err := c.ask(ctx, c.root+"/api/show", map[string]string{"model": m.ID}, &show)
	if llm.FailureOf(err) == llm.BadRequest {
		return &llm.Error{Kind: llm.BadRequest, Message: fmt.Sprintf("Ollama at %s has no model %q; run `ollama pull %[2]s`", c.where(), m.ID)}
	}
	m.Remote = m.Remote || show.remote() || config.IsCloudModel(m.ID)
	m.vision = new(slices.Contains(show.Capabilities, "vision"))
	trained, _ := show.Info[fmt.Sprint(show.Info["general.architecture"], ".context_length")].(float64)

	// Ollama's own default is too small to work in. A larger context that is already loaded is
	// kept, since asking for another would reload the model.
	window := max(m.window, DefaultWindow)
	if own := modelfileContext(show.Parameters); own >= DefaultWindow/4 {
		window = own
	}
	if m.Remote {
		window = cmp.Or(int(trained), window)
	}
	m.window = Fit(cmp.Or(c.engine.Window, window), int(trained))
	return err
}

// modelfileContext returns the num_ctx that the model's maker or the user set, or zero.
func modelfileContext(parameters string) int {
	for line := range strings.Lines(parameters) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "num_ctx" {
			n, _ := strconv.Atoi(words[1])
			return n
		}
	}
	return 0
}
