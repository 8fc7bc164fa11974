/** The part of Cloudflare's rule language that the Free plan has and we use. Anything else is a syntax error. */

export type Fields = Record<string, string | boolean>;

/** Throws on a field that is not among those given. */
export function evaluate(expression: string, fields: Fields): string | boolean {
  const tokens = expression.match(/"[^"]*"|[\w.]+|\S/g) ?? [];
  const take = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());
  const closed = <T>(value: T): T => {
    if (!take(")")) throw new Error(`could not parse ${expression}: expected )`);
    return value;
  };

  function value(): string | boolean {
    const token = tokens.shift() ?? "";
    if (token.length > 1 && token.startsWith('"')) return token.slice(1, -1);
    if (token === "(") return closed(either());
    if (token === "lower" && take("(")) return closed(String(value()).toLowerCase());
    if (token === "starts_with" && take("(")) {
      const text = String(value());
      if (!take(",")) throw new Error(`could not parse ${expression}: expected ,`);
      return closed(text.startsWith(String(value())));
    }
    if (token === "concat" && take("(")) {
      let text = String(value());
      while (take(",")) text += value();
      return closed(text);
    }
    const field = fields[token];
    if (field === undefined) throw new Error(`could not parse ${expression}: ${token} is unknown, or not in this plan`);
    return field;
  }

  function comparison(): string | boolean {
    if (take("not")) return !comparison();
    const left = value();
    if (take("eq")) return left === value();
    return take("contains") ? String(left).includes(String(value())) : left;
  }

  // Both sides are always read, so that a mistake shows whatever the request.
  function both(): string | boolean {
    let result = comparison();
    while (take("and")) result = comparison() && result;
    return result;
  }

  function either(): string | boolean {
    let result = both();
    while (take("or")) result = both() || result;
    return result;
  }

  const result = either();
  if (tokens.length > 0) throw new Error(`could not parse ${expression}: unexpected ${tokens[0]}`);
  return result;
}

export function fieldsOf(host: string, path: string, userAgent: string, ssl: boolean): Fields {
  return {
    "http.host": host,
    "http.request.uri.path": path,
    "http.user_agent": userAgent,
    ssl,
    "cf.client.bot": false,
  };
}
