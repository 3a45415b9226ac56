export default { name: "verdicts", suffixes: [".txt"], features: ["present"] };
