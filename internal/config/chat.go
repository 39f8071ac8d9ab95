package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Channel is a bot on one chat platform. Only the user's own config may name one.
type Channel struct {
	Platform string
	BaseURL  string
	Folder   string   // where its sessions work, or "" for where the server was started
	Allow    []string // the platform's IDs of the people who may use it
	AppID    string
	// Token is the bot's token, or the app's secret. AppToken is a second one, where the platform needs it.
	Token, TokenEnv       string
	AppToken, AppTokenEnv string
}

// chatPlatforms gives each platform's defaults.
func chatPlatforms() map[string]Channel {
	return map[string]Channel{
		"feishu":   {BaseURL: "https://open.feishu.cn", TokenEnv: "FEISHU_APP_SECRET"},
		"lark":     {BaseURL: "https://open.larksuite.com", TokenEnv: "LARK_APP_SECRET"},
		"telegram": {BaseURL: "https://api.telegram.org", TokenEnv: "TELEGRAM_BOT_TOKEN"},
		"slack":    {BaseURL: "https://slack.com", TokenEnv: "SLACK_BOT_TOKEN", AppTokenEnv: "SLACK_APP_TOKEN"},
		"discord":  {BaseURL: "https://discord.com", TokenEnv: "DISCORD_BOT_TOKEN"},
	}
}

func (s *settings) readChat(v value) {
	platforms := chatPlatforms()
	// A platform with nothing under it is on, with its defaults.
	for _, entry := range v.entries() {
		name := value{v.reader, scalar(entry.name), "chat platform", entry.line}.oneOf(slices.Sorted(maps.Keys(platforms))...)
		if slices.ContainsFunc(s.chat, func(c Channel) bool { return c.Platform == name }) {
			entry.failf("%q is already set; keep one", name)
		} else if c, ok := platforms[name]; ok {
			c.Platform = name
			c.read(entry)
			s.chat = append(s.chat, c)
		}
	}
}

func (c *Channel) read(v value) {
	known := fields{
		"base_url":  func(v value) { c.BaseURL = readURL(v, "http", "https") },
		"folder":    func(v value) { c.Folder = readFolder(v) },
		"allow":     func(v value) { c.Allow = texts(v.list()) },
		"token_env": func(v value) { c.TokenEnv = readVariable(v) },
		"token": func(v value) {
			v.failf("tokens do not go in the config; put this one in %s", c.TokenEnv)
		},
	}
	if c.AppTokenEnv != "" {
		known["app_token_env"] = func(v value) { c.AppTokenEnv = readVariable(v) }
	}
	needsID := c.Platform == "feishu" || c.Platform == "lark"
	if needsID {
		known["app_id"] = func(v value) { c.AppID = v.text() }
	}
	if v.fields(known); needsID && c.AppID == "" {
		v.failf("%s needs the app's ID; add `app_id: cli_...`", c.Platform)
	}
}

func readFolder(v value) string {
	path := v.text()
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		home, _ := os.UserHomeDir() // Without one, the path is refused below.
		path = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(path) {
		v.failf("folder is %q; write its whole path, such as ~/work/shop", v.text())
	}
	return path
}

func (c *Config) addChat(channels []Channel) {
	for _, ch := range channels {
		ch.Token, ch.AppToken = c.key(ch.TokenEnv), c.key(ch.AppTokenEnv)
		c.Chat = append(c.Chat, ch)
	}
}

// Channel returns the settings for a platform, named in any case.
func (c *Config) Channel(platform string) (Channel, error) {
	for _, ch := range c.Chat {
		if strings.EqualFold(ch.Platform, platform) {
			return ch, nil
		}
	}
	return Channel{}, fmt.Errorf("the config has no %q under chat", platform)
}

// CheckTokens says how to supply a token that is missing.
func (c Channel) CheckTokens() error {
	missing := func(variable, token string) error {
		if variable == "" || token != "" {
			return nil
		}
		return fmt.Errorf("there is no token; set %s, or run `hearth models key %[1]s` to paste one", variable)
	}
	return cmp.Or(missing(c.TokenEnv, c.Token), missing(c.AppTokenEnv, c.AppToken))
}
