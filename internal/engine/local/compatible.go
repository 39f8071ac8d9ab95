package local

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"hearth/internal/llm"
)

// listCompatible reads the OpenAI list of models, in which llama.cpp and vLLM name themselves.
func (c *client) listCompatible(ctx context.Context) (Listing, error) {
	var answer struct {
		Data []struct {
			ID            string
			OwnedBy       string `json:"owned_by"`
			MaxModelLen   int    `json:"max_model_len"`
			ContextLength int    `json:"context_length"`
			Status        any    // llama.cpp with several models says {"value": "loaded"}
		}
	}
	err := c.ask(ctx, c.root+"/v1/models", nil, &answer)
	if llm.FailureOf(err) == llm.BadRequest && c.root == c.engine.BaseURL {
		err = c.ask(ctx, c.root+"/models", nil, &answer)
	}
	var l Listing
	for _, m := range answer.Data {
		if m.OwnedBy == "llamacpp" || m.OwnedBy == "vllm" {
			l.Provider = m.OwnedBy
		}
		if status, _ := m.Status.(map[string]any); len(answer.Data) == 1 || !embeds(m.ID) {
			l.Models = append(l.Models, Served{ID: m.ID, window: cmp.Or(m.MaxModelLen, m.ContextLength), loaded: status["value"] == "loaded"})
		}
	}
	rank(l.Models)
	return l, err
}

// describeLlama reads the context of one slot, which may be far below what the model was trained for.
func (c *client) describeLlama(ctx context.Context, m *Served) error {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision bool }
	}
	// A server with several models loads this one before it answers.
	err := c.askWithin(ctx, c.engine.FirstTokenTimeout, c.root+"/props?model="+url.QueryEscape(m.ID), nil, &props)
	m.window, m.vision = props.Settings.Context, &props.Modalities.Vision
	return optional(err)
}

func (c *client) listLMStudio(ctx context.Context) (Listing, error) {
	var answer struct {
		Models []struct {
			Key, Type    string
			Limit        int `json:"max_context_length"`
			Capabilities struct{ Vision bool }
			Instances    []struct {
				ID     string
				Config lmStudioConfig
			} `json:"loaded_instances"`
		}
	}
	if err := c.ask(ctx, c.root+"/api/v1/models", nil, &answer); err != nil || answer.Models == nil {
		return Listing{}, cmp.Or(err, c.isNot("LM Studio"))
	}
	l := Listing{Provider: "lmstudio"}
	for _, m := range answer.Models {
		if m.Type != "llm" {
			continue
		}
		served := Served{ID: m.Key, limit: m.Limit, vision: &m.Capabilities.Vision}
		for _, instance := range m.Instances {
			served.loaded, served.window = true, instance.Config.Context
			if instance.ID != m.Key {
				l.Models = append(l.Models, Served{ID: instance.ID, loaded: true, window: served.window, vision: served.vision})
			}
		}
		l.Models = append(l.Models, served)
	}
	rank(l.Models)
	return l, nil
}

type lmStudioConfig struct {
	Context int `json:"context_length"`
}

// loadLMStudio loads the model, which on demand would get a small context of unknown size.
func (c *client) loadLMStudio(ctx context.Context, m *Served, notify func(string)) error {
	if m.loaded {
		return nil
	}
	notify("Loading " + m.ID + " in LM Studio")
	window := Fit(cmp.Or(c.engine.Window, DefaultWindow), m.limit)
	var answer struct {
		Config lmStudioConfig `json:"load_config"`
	}
	request := map[string]any{"model": m.ID, "context_length": window, "echo_load_config": true}
	err := c.askWithin(ctx, c.engine.FirstTokenTimeout, c.root+"/api/v1/models/load", request, &answer)
	m.window = cmp.Or(answer.Config.Context, window)
	return err
}

func (c *client) isNot(kind string) error {
	return &llm.Error{Kind: llm.BadRequest, Message: fmt.Sprintf("the server at %s is not %s; correct provider or base_url", c.where(), kind)}
}
