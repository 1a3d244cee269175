// Drives an engine as Sabaki does, and prints what came back as JSON: node client.js COMMAND...
const { Controller } = require("@sabaki/gtp");

async function main() {
  const engine = new Controller(process.argv[2], process.argv.slice(3));
  const send = (name, ...args) => engine.sendCommand({ name, args });
  const seen = {};

  // Waits for two reports, and then interrupts, as Sabaki does when its user moves on.
  async function analyse(name, ...args) {
    let reports = 0, interruption;
    const response = await engine.sendCommand({ id: 7, name, args }, ({ line }) => {
      if (line.startsWith("info") && ++reports === 2) interruption = send("protocol_version");
    });
    return { ...response, afterwards: (await interruption).content };
  }

  engine.start();
  seen.commands = (await send("list_commands")).content.split("\n");
  await send("play", "B", "E5");
  seen["lz-analyze"] = await analyse("lz-analyze", "W", "5");
  seen.genmove_analyze = await send("genmove_analyze", "W", "5");
  seen.board = (await send("showboard")).content;
  await send("boardsize", "19");
  seen.analyze = await analyse("analyze", "B", "5");
  const chosen = ["analyze", "kata-analyze", "lz-analyze"].find((name) => seen.commands.includes(name));
  seen.as_sabaki_asks = await analyse(chosen, "B", "5");
  seen["lz-genmove_analyze"] = await send("lz-genmove_analyze", "B", "5");
  seen.other_size = await send("boardsize", "7");
  await engine.stop();
  console.log(JSON.stringify(seen));
}

main();
