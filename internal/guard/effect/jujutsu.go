package effect

// jujutsuPrograms are the commands of Jujutsu that lose something for good. It
// records the working copy before each command and can undo any, so `jj abandon`
// and `jj restore` lose nothing until its log of operations is cut short.
var jujutsuPrograms = []program{
	{names: "jj", verb: "op|operation abandon", values: jujutsuValues, is: DropReflog, example: "jj op abandon ..@-"},
	{
		names: "jj", verb: "util gc", needs: "--expire", values: jujutsuValues + " --expire", is: DropReflog,
		example: "jj util gc --expire now",
	},
	{names: "jj", verb: "util exec", rest: 1, values: jujutsuValues, does: wrap, example: "jj util exec -- rm a"},
	{
		names: "jj", verb: "file show", values: jujutsuValues + " -r --revision", does: showLines,
		example: "jj file show .env",
	},
	{names: "jj", is: Opaque, example: "jj bookmark delete old"},
}

const jujutsuValues = "-R --repository --at-op --at-operation --config --config-file --color"
