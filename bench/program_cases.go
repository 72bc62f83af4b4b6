package main

var _ = add(
	claude.ordinary("before request", func(w *world) job {
		return claude.before(w, `curl -s https://api.example.com/graphql -d '{"query":"{ viewer { login } }"}'`)
	}),
	scaling("unknown program's arguments", 500, func(w *world, n int) job {
		return claude.before(w, "acme --zone eu volumes list"+repeat(n, " --label name%[1]d"))
	}),
	scaling("inline statements", 500, func(w *world, n int) job {
		return claude.before(w, "python3 - <<'EOF'\n"+repeat(n, "cursor.execute('SELECT %[1]d FROM orders')\n")+"EOF")
	}),
)
