// Runs inside the host's network namespace: relay.ts SOCKET PORT PROGRAM ARGUMENT...
// The scripted model lives in the test's process, which only a socket file can reach from here.
const [path, port, program, ...args] = Deno.args;

async function forward(listener) {
  for await (const host of listener) {
    const model = await Deno.connect({ transport: "unix", path });
    Promise.allSettled([host.readable.pipeTo(model.writable), model.readable.pipeTo(host.writable)]);
  }
}

forward(Deno.listen({ hostname: "127.0.0.1", port: Number(port) }));
Deno.exit((await new Deno.Command(program, { args }).spawn().status).code);
