package host

import (
	"slices"
	"strings"
)

// withSkills adds a command for each skill whose name is free.
func (s *Session) withSkills(commands []Slash) []Slash {
	builtIn := commands
	for _, found := range s.current().Skills.Skills() {
		if !slices.ContainsFunc(builtIn, func(c Slash) bool { return strings.EqualFold(c.Name, found.Name) }) {
			commands = append(commands, Slash{Name: found.Name, Args: found.Hint, Help: found.Description, skill: true})
		}
	}
	return commands
}

// Invoking returns the prompt for typed text, which runs a skill if the text is "/name task".
func (s *Session) Invoking(text string) Prompt {
	prompt := Prompt{Text: text, Files: Mentions(text)}
	if slash, _ := syntax(); strings.HasPrefix(text, "/") {
		if m := slash.FindStringSubmatch(text); m != nil {
			if c, _ := s.slash(m[1]); c.skill {
				prompt.Skill, prompt.Task = c.Name, m[2]
			}
		}
	}
	return prompt
}
