package config

// A Dialect is how one provider, or one of its models, departs from its wire protocol.
type Dialect struct {
	Wire string `yaml:"wire"` // anthropic, chat, responses or ollama
}
