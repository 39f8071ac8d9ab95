package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestChat(t *testing.T) {
	t.Setenv("MY_BOT", "token-of-the-bot")
	t.Setenv("SLACK_BOT_TOKEN", "")
	c := mustLoad(t, userWith(t, "\ufeffchat:\r\n  Telegram: {token_env: $MY_BOT, allow: [12345, '678'], folder: ~/shop}\r\n  slack:\r\n"), "")
	telegram, _ := c.Channel("telegram")
	if !slices.Equal(telegram.Allow, []string{"12345", "678"}) || !filepath.IsAbs(telegram.Folder) || telegram.CheckTokens() != nil {
		t.Errorf("got %+v", telegram)
	}
	if slack, err := c.Channel("Slack"); err != nil || slack.Allow != nil || !strings.Contains(slack.CheckTokens().Error(), "SLACK_BOT_TOKEN") {
		t.Errorf("got %+v, %v", slack, err)
	}
	if !slices.Contains(c.KeyVars(), "SLACK_APP_TOKEN") || !slices.Contains(c.Secrets(), "token-of-the-bot") {
		t.Error("tokens must be treated as keys")
	}
	for text, want := range map[string]string{
		"telegramm:":                     `did you mean "telegram"`,
		"lark:":                          "app_id",
		"discord: {token: SECRET}":       "DISCORD_BOT_TOKEN",
		"discord: {token_env: 1:SECRET}": "token_env takes the name",
		"slack: {folder: shop}":          "whole path",
		"slack:\n  Slack:":               "already set",
	} {
		if _, err := Load(userWith(t, "chat:\n  "+text), ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAProjectCannotSetChat(t *testing.T) {
	dirs, root := userWith(t, "chat: {telegram: {allow: [1]}}"), t.TempDir()
	put(t, filepath.Join(root, ".hearth", "config.yaml"), "chat: {telegram: {allow: [2]}}")
	if err := Trust(dirs, Inspect(dirs, root)); err == nil || !strings.Contains(err.Error(), "cannot set chat") {
		t.Errorf("got %v", err)
	}
	if c := mustLoad(t, dirs, root); !slices.Equal(c.Chat[0].Allow, []string{"1"}) {
		t.Errorf("got %+v", c.Chat)
	}
}
