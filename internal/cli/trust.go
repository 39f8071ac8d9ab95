package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"hearth/internal/agent"
	"hearth/internal/config"
	"hearth/internal/privacy"
	"hearth/internal/tool"
)

func untrusted(p *config.Project) string {
	state := "are not trusted."
	if p.Lapsed {
		state = "have changed since you trusted them."
	}
	return "This project's settings (" + strings.Join(p.Files, ", ") + ") " + state
}

func showProject(p *config.Project) {
	for _, line := range p.Summary {
		say("  " + line)
	}
}

// offerTrust shows what a project's settings would do, and asks whether they may.
func offerTrust(p *config.Project) bool {
	if p.Problem != nil {
		complain(p.Problem.Error())
		return false
	}
	say(untrusted(p) + " They hold:")
	showProject(p)
	return confirm("Trust them?")
}

func trustCommand() *cobra.Command {
	c := &cobra.Command{Use: "trust", Short: "Turn on this project's own config and hooks", Args: cobra.NoArgs}
	revoke := c.Flags().Bool("revoke", false, "turn them off again")
	c.RunE = inPlace(func(_ context.Context, p agent.Place, _ []string) error {
		if *revoke {
			return report("This project is not trusted.", config.Revoke(p.Dirs, p.Root))
		}
		project := config.Inspect(p.Dirs, p.Root)
		switch {
		case project == nil:
			return report("This project has no settings of its own.", nil)
		case project.Problem != nil:
			return project.Problem
		case project.Trusted || !attended():
			showProject(project)
		case !offerTrust(project):
			return nil
		}
		return report("Trusted, until they change: "+strings.Join(project.Files, ", "), config.Trust(p.Dirs, project))
	})
	return c
}

func privacyCommand() *cobra.Command {
	withGuard := func(run func(*privacy.Guard, tool.Env, []string) error) func(*cobra.Command, []string) error {
		return inPlace(func(_ context.Context, p agent.Place, args []string) error {
			cfg, err := config.Load(p.Dirs, p.Root)
			if err != nil {
				return err
			}
			guard, err := privacy.New(p.Root, cfg.Privacy.Sensitive, p.Dirs.Data)
			if err != nil {
				return err
			}
			return failed(run(guard, tool.Env{Dir: p.Dir}, args))
		})
	}
	c := &cobra.Command{
		Use: "privacy", Short: "List the files that became private because local work wrote them", Args: cobra.NoArgs,
		RunE: withGuard(func(g *privacy.Guard, env tool.Env, _ []string) error {
			paths, err := g.Tainted()
			for _, path := range paths {
				say(env.Show(path))
			}
			return err
		}),
	}
	c.AddCommand(&cobra.Command{
		Use: "clear PATH...", Short: "Let remote engines see such files, or all in such folders", Args: cobra.MinimumNArgs(1),
		RunE: withGuard(func(g *privacy.Guard, env tool.Env, paths []string) error {
			for i := range paths {
				paths[i] = env.Resolve(paths[i])
			}
			return g.Untaint(paths...)
		}),
	})
	return c
}
