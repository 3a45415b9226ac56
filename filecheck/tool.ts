import { InconclusiveError, type Tool } from "../support/tool.ts";

export const fileCheckTool: Tool = ({ name }) => {
  throw new InconclusiveError(`${name}: not implemented yet`);
};
