package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/doctor"
	"github.com/snaphook/snaphook/internal/install"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/term"
	"github.com/snaphook/snaphook/settings"
	"github.com/snaphook/snaphook/settings/frontmatter"
)

func engineCommands() []*cobra.Command {
	return []*cobra.Command{listCommand(), fireCommand(), testCommand(), doctorCommand()}
}

// clientFlags say how Claude Code would be started.
type clientFlags struct {
	settings.Options
	sources []string
}

func (f *clientFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Settings, "settings", "", "add a settings `file` or JSON, as claude does")
	flags.StringSliceVar(&f.sources, "setting-sources", nil, "load only this `list` of user, project, local")
	flags.StringArrayVar(&f.PluginDirs, "plugin-dir", nil, "add the plugin in this `folder`")
	flags.StringVar(&f.ManagedDir, "managed-dir", "", "take managed settings from this `folder`")
	flags.BoolVar(&f.Bare, "bare", false, "as claude --bare: only managed hooks")
}

// load reads the settings of a session started in the current folder.
func (f *clientFlags) load() (_ *settings.Layers, err error) {
	o := f.Options
	if o.Dir, err = os.Getwd(); err == nil {
		o.Dir, err = filepath.EvalSymlinks(o.Dir) // as the client does
	}
	if err != nil {
		return nil, fmt.Errorf("%w; change to the project's folder", err)
	}
	if f.sources != nil {
		o.Sources = []settings.Source{}
	}
	for _, name := range f.sources {
		if !slices.Contains([]string{"user", "project", "local"}, name) {
			return nil, fmt.Errorf("there is no setting source %q; use user, project or local", name)
		}
		o.Sources = append(o.Sources, settings.Source(name))
	}
	paths := []*string{&o.ManagedDir}
	if !strings.HasPrefix(strings.TrimSpace(o.Settings), "{") {
		paths = append(paths, &o.Settings)
	}
	for i := range o.PluginDirs {
		paths = append(paths, &o.PluginDirs[i])
	}
	for _, path := range paths {
		if *path == "" {
			continue
		}
		if _, err := os.Stat(*path); err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(o.Dir, *path)
		}
	}
	l := settings.Load(o)
	frontmatter.Load(l)
	return l, nil
}

// view prints text that comes from settings and hooks.
type view struct {
	*term.Printer
	paths *strings.Replacer
}

func newView(p *term.Printer, l *settings.Layers) view {
	const slash = string(filepath.Separator)
	var pairs []string
	for _, pair := range [][2]string{{l.Dir, ""}, {l.Home, "~" + slash}} {
		if len(pair[0]) > 1 && (pair[0] != l.Home || pair[1] != "") {
			pairs = append(pairs, " "+pair[0]+slash, " "+pair[1], "("+pair[0]+slash, "("+pair[1])
		}
	}
	return view{p, strings.NewReplacer(pairs...)}
}

// say makes a message fit to print: short paths, no credentials, no control codes.
func (v view) say(text string) string {
	return term.EscapeLines(secret.Redact(v.paths.Replace(" " + text)[1:]))
}

func (v view) place(o settings.Origin) string {
	return term.Escape(v.paths.Replace(" " + o.String())[1:])
}

// heading prints where a hook is set, how it is limited, and what it runs.
func (v view) heading(indent string, h settings.Handler, style term.Style) {
	var traits []string
	for _, t := range []struct {
		given bool
		text  string
	}{
		{h.Owner != "", string(h.Source) + " " + h.Owner},
		{h.Matcher != "", "on " + term.Clip(h.Matcher, 32)},
		{h.If != "", "if " + h.If},
		{h.Type != settings.Command, string(h.Type)},
		{h.Timeout > 0, "timeout " + h.Limit().String()},
		{h.Background(), "async"},
		{h.FailClosed, "fails closed"},
		{h.Once && h.Source == settings.Skill, "once"},
	} {
		if t.given {
			traits = append(traits, t.text)
		}
	}
	what := h.String()
	if program, ours := install.Program(h.Command, h.Args != nil); ours {
		what = program
	}
	v.Println(indent + v.Paint(style, term.Clip(term.Escape(secret.Excerpt(what, 4*v.Width)), v.Width-len(indent))))
	v.Wrap(indent+"  ", v.Paint(term.Dim, strings.TrimSpace(v.place(h.Origin)+"  "+term.Escape(strings.Join(traits, ", ")))))
}

// problems prints what the client drops from the settings files.
func (v view) problems(l *settings.Layers) {
	for _, p := range l.Problems() {
		v.Wrap(v.Paint(term.Yellow, "Dropped: "), v.say(fmt.Sprintf("%s: %s, so the client ignores the %s.", p.Origin, p.Message, p.Loses)))
	}
	if l.Skipped != nil && len(l.Skipped.Handlers) > 0 {
		v.Wrap(v.Paint(term.Yellow, "Not read: "), v.say(l.Skipped.Path+", since a session started here does not load it."))
	}
}

func listCommand() *cobra.Command {
	var client clientFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [EVENT]",
		Short: "Show every Claude Code hook, and why any would not run",
		Long: `List shows the hooks that Claude Code would load if started in this folder: from
user, project, local and managed settings, plugins, skills and subagents.
It runs nothing.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: eventNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := client.load()
			if err != nil {
				return err
			}
			e := &engine.Engine{Settings: l}
			steps := e.Survey()
			if len(args) == 1 {
				if !slices.Contains(cmd.ValidArgs, args[0]) {
					return fmt.Errorf("there is no event %q; %s", args[0], settings.SuggestEvent(args[0]))
				}
				steps = slices.DeleteFunc(steps, func(s engine.Step) bool { return string(s.Event) != args[0] })
			}
			env := e.Environ()
			for i, s := range steps {
				steps[i].Skip = cmp.Or(s.Skip, doctor.Dead(l, env, s.Handler))
			}
			if asJSON {
				return stdout(cmd).JSON(struct {
					Hooks    []engine.Step      `json:"hooks"`
					Problems []settings.Problem `json:"problems"`
				}{steps, l.Problems()})
			}
			newView(stdout(cmd), l).list(l, steps)
			return nil
		},
	}
	client.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func eventNames() (names []string) {
	for rules := range hook.Events() {
		names = append(names, string(rules.Event))
	}
	return names
}

func (v view) list(l *settings.Layers, steps []engine.Step) {
	off := 0
	for rules := range hook.Events() {
		titled := false
		for _, s := range steps {
			if s.Event != rules.Event {
				continue
			}
			if !titled {
				v.Println(v.Paint(term.Bold, string(s.Event)))
				titled = true
			}
			v.heading("  ", s.Handler, term.Plain)
			if s.Skip != "" {
				v.Wrap("    "+v.Paint(term.Red, "Off: "), v.say(s.Skip))
				off++
			}
		}
		if titled {
			v.Println()
		}
	}
	v.problems(l)
	switch {
	case len(steps) == 0:
		v.Println(`No hooks. "snaphook install" adds the everyday ones.`)
	case off > 0 || len(l.Problems()) > 0:
		v.Printf("%s, %d off. \"snaphook doctor\" says what to fix.\n", term.Count(len(steps), "hook"), off)
	default:
		v.Printf("%s.\n", term.Count(len(steps), "hook"))
	}
}
