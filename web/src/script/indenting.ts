// A new line is as deep as the one above it, or one level deeper after an opening bracket.

import { indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";

export const indenting: Extension = [
  indentUnit.of("    "),
  indentService.of((context, position) => {
    const line = context.lineAt(position, 1);
    let above = context.lineAt(context.simulatedBreak ?? Math.max(0, line.from - 1), -1);
    while (!above.text.trim() && above.from > 0) above = context.lineAt(above.from - 1, -1);
    const opens = /^[^#]*[{[(]\s*(#.*)?$/.test(above.text);
    const closes = /^\s*[}\])]/.test(context.textAfterPos(position));
    const depth = context.countColumn(above.text, above.text.search(/\S|$/));
    return Math.max(0, depth + context.unit * (Number(opens) - Number(closes)));
  }),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*[}\])]$/ }]),
  indentOnInput(),
];
