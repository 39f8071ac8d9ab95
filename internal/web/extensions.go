package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"

	"hearth/internal/agent"
	"hearth/internal/mcp"
	"hearth/internal/mcpfile"
	"hearth/internal/memory"
	"hearth/internal/skill"
	"hearth/internal/tool"
)

func (s *Server) extensionRoutes() []route {
	return []route{
		{"GET /api/skills", api(s.listSkills)},
		{"POST /api/skills", api(s.addSkill)},
		{"DELETE /api/skills/{name}", api(s.removeSkill)},
		{"GET /api/mcp", api(s.listServers)},
		{"POST /api/mcp", api(s.addServer)},
		{"DELETE /api/mcp/{name}", api(s.removeServer)},
		{"GET /api/memory", api(s.listNotes)},
		{"POST /api/memory", api(s.changeNote)},
	}
}

type skillInfo struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Source      skill.Source `json:"source"`
	Removable   bool         `json:"removable"`
}

type skillList struct {
	Skills   []skillInfo `json:"skills"`
	Problems []string    `json:"problems,omitempty"`
}

func library(p agent.Place) *skill.Library {
	return &skill.Library{Root: p.Root, Home: tool.Resolve(p.Dir, "~"), Config: p.Dirs.Config}
}

func (s *Server) listSkills(r *http.Request, _ none) (skillList, error) {
	out := skillList{Skills: []skillInfo{}}
	p, err := s.place(r)
	if err != nil {
		return out, err
	}
	l := library(p)
	for _, k := range l.Skills() {
		out.Skills = append(out.Skills, skillInfo{k.Name, k.Description, k.Source, k.Path != "" && tool.Within(p.Dirs.Config, k.Path)})
	}
	for _, problem := range l.Problems() {
		out.Problems = append(out.Problems, problem.Error())
	}
	return out, nil
}

func (s *Server) addSkill(r *http.Request, in struct{ From string }) (message, error) {
	p, err := s.place(r)
	if in.From = strings.TrimSpace(in.From); err != nil || in.From == "" {
		return message{}, cmp.Or(err, errors.New("from must name a folder, an archive or a git URL"))
	}
	if strings.HasPrefix(in.From, "~") || strings.HasPrefix(in.From, ".") {
		in.From = tool.Resolve(p.Dir, in.From)
	}
	report, err := library(p).Add(r.Context(), skill.Addition{From: in.From})
	return message{strings.Join(report, "\n")}, err
}

func (s *Server) removeSkill(r *http.Request, _ none) (message, error) {
	kept, err := (&skill.Library{Config: s.Hub.Dirs.Config}).Remove(r.PathValue("name"))
	return message{viewOf(r).t("Removed. Its files are kept in %s.", kept)}, err
}

type serverInfo struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Target  string `json:"target"`
	Project bool   `json:"project"`
	Status  string `json:"status"`
}

type serverList struct {
	Servers  []serverInfo `json:"servers"`
	Problems []string     `json:"problems,omitempty"`
}

func (s *Server) listServers(r *http.Request, _ none) (serverList, error) {
	out := serverList{Servers: []serverInfo{}}
	p, err := s.place(r)
	if err != nil {
		return out, err
	}
	m := &mcp.Manager{Dirs: p.Dirs, Root: p.Root, Lookup: os.LookupEnv}
	defer m.Close()
	servers, problems := m.Servers()
	for _, server := range servers {
		out.Servers = append(out.Servers, serverInfo{server.Name, server.Type, server.Target(), server.Project, m.Status(server)})
	}
	out.Problems = problems
	return out, nil
}

// addServer takes a command's arguments one to a line, which needs no rules of quoting.
func (s *Server) addServer(_ *http.Request, in struct{ Name, Target, Args string }) (message, error) {
	server := mcpfile.Server{Name: strings.TrimSpace(in.Name), Command: strings.TrimSpace(in.Target)}
	for line := range strings.Lines(in.Args) {
		if line = strings.TrimSpace(line); line != "" {
			server.Args = append(server.Args, mcpfile.Text(line))
		}
	}
	if strings.Contains(server.Command, "://") {
		if server.Command, server.URL = "", server.Command; server.Args != nil {
			return message{}, errors.New("arguments go with a command, not with a URL")
		}
	}
	return message{"Added " + server.Name + "."}, (&mcp.Manager{Dirs: s.Hub.Dirs}).Add(server)
}

func (s *Server) removeServer(r *http.Request, _ none) (message, error) {
	return message{"Removed " + r.PathValue("name") + "."}, (&mcp.Manager{Dirs: s.Hub.Dirs}).Remove(r.PathValue("name"))
}

type note struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	Global  bool   `json:"global"`
	Private bool   `json:"private"`
}

type noteList struct {
	Notes []note `json:"notes"`
}

// remember runs an action of the memory tool, so that the page and the model follow the same rules.
func remember(r *http.Request, t tool.Tool, args map[string]any) (string, error) {
	text, _ := json.Marshal(args)
	call, err := t.Prepare(tool.Env{}, string(text))
	if err != nil {
		return "", err
	}
	result, err := call.Run(r.Context(), tool.Grant{})
	return result.Text, err
}

func (s *Server) listNotes(r *http.Request, _ none) (noteList, error) {
	out := noteList{[]note{}}
	p, err := s.place(r)
	if err != nil {
		return out, err
	}
	notes := memory.New(p.Dirs.Data, p.Root, true).Tool
	listing, err := remember(r, notes, map[string]any{"action": "find"})
	for line := range strings.Lines(listing) {
		label, gist, isNote := strings.Cut(strings.TrimSpace(line), ": ")
		if !isNote {
			continue
		}
		n := note{Text: gist}
		n.Name, n.Private = strings.CutSuffix(label, " (private)")
		n.Name, n.Global = strings.CutSuffix(n.Name, " (global)")
		if strings.HasSuffix(gist, "…") {
			found, _ := remember(r, notes, map[string]any{"action": "find", "name": n.Name})
			_, n.Text, _ = strings.Cut(found, "## "+label+"\n")
			n.Text, _, _ = strings.Cut(n.Text, "\n\n## "+n.Name) // a note of the same name on another shelf
		}
		out.Notes = append(out.Notes, n)
	}
	return out, err
}

type noteInput struct {
	note
	Action string `json:"action"`
}

func (s *Server) changeNote(r *http.Request, in noteInput) (message, error) {
	p, err := s.place(r)
	if err != nil {
		return message{}, err
	}
	args := map[string]any{"action": in.Action, "name": in.Name, "text": in.Text, "global": in.Global}
	text, err := remember(r, memory.New(p.Dirs.Data, p.Root, in.Private).Tool, args)
	return message{text}, err
}
