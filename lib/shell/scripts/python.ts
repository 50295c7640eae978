import { among } from "../value.ts";
import { bindings, callArguments, isName, literalOf } from "./tokens.ts";

const MODULES =
  "sys os json re math collections itertools functools datetime time pathlib glob fnmatch csv string textwrap " +
  "statistics hashlib base64 binascii struct ast pprint platform sysconfig site difflib unicodedata decimal fractions random " +
  "uuid urllib tomllib tomli toml yaml html zlib keyword calendar shlex importlib inspect __future__ typing heapq bisect ipaddress secrets configparser xml";

/** Libraries whose version or location is often asked for. None of their own functions is among the attributes. */
const LIBRARIES =
  "numpy pandas scipy sklearn matplotlib sympy django flask fastapi pydantic requests httpx torch tensorflow " +
  "pytest sphinx astropy xarray seaborn sqlalchemy setuptools pip docutils jinja2 PIL cv2 ssl sqlite3 transformers";

/** The attributes that can neither write, run code nor lead to something that can, on any object of those modules. */
const ATTRIBUTES =
  "argv stdin stdout stderr exit version version_info executable platform prefix base_prefix maxsize path " +
  "__version__ __file__ __path__ __name__ __doc__ VERSION get_version metadata major minor micro sep linesep environ getenv getcwd " +
  "listdir scandir walk stat lstat readlink cpu_count getpid exists isfile isdir islink join basename dirname abspath realpath " +
  "relpath normpath splitext expanduser getsize getmtime st_size st_mtime st_mode Path cwd home name stem suffix parent " +
  "parents parts resolve absolute relative_to as_posix with_suffix is_file is_dir is_symlink iterdir glob iglob rglob fnmatch " +
  "read_text read_bytes read readline readlines write writelines close flush seek tell buffer load loads dump dumps safe_load " +
  "safe_load_all safe_dump JSONDecodeError YAMLError msg lineno colno end_lineno args get items keys values setdefault update " +
  "pop append extend insert add discard sort reverse index count copy clear union intersection difference most_common " +
  "Counter defaultdict OrderedDict deque split rsplit splitlines strip lstrip rstrip partition rpartition startswith endswith " +
  "lower upper title capitalize casefold find rfind format encode decode ljust rjust center zfill removeprefix removesuffix " +
  "isdigit isalpha isalnum isspace isupper islower isascii expandtabs hex fromhex from_bytes to_bytes bit_length compile " +
  "search match fullmatch findall finditer sub subn escape group groups groupdict start end span I M S X IGNORECASE " +
  "MULTILINE DOTALL VERBOSE sqrt floor ceil log log2 log10 exp pow sin cos tan pi e inf gcd comb factorial isclose isnan prod " +
  "mean median stdev variance quantiles chain islice groupby product permutations combinations zip_longest reduce datetime " +
  "date time timedelta timezone utc UTC now utcnow today isoformat fromisoformat fromtimestamp utcfromtimestamp timestamp " +
  "strftime strptime total_seconds year month day hour minute second days seconds sleep perf_counter reader DictReader " +
  "writer writerow fieldnames dedent indent fill wrap shorten md5 sha1 sha256 sha512 hexdigest digest b64encode b64decode " +
  "urlsafe_b64decode urlsafe_b64encode hexlify unhexlify pack unpack decompress crc32 parse literal_eval unparse " +
  "get_docstring FunctionDef AsyncFunctionDef ClassDef Import ImportFrom Call Name body names module id arg pprint pformat " +
  "python_version system machine release get_paths get_path getsitepackages unified_diff ndiff SequenceMatcher ratio " +
  "normalize category Decimal Fraction random randint choice sample seed uuid4 urlparse parse_qs quote unquote urlencode " +
  "unescape getsource getfile getsourcefile signature OPENSSL_VERSION sqlite_version pattern lastindex rindex translate " +
  "maketrans isidentifier isnumeric isprintable swapcase fromkeys popitem popleft appendleft elements issubset issuperset " +
  "isdisjoint symmetric_difference namedtuple accumulate pairwise from_iterable nlargest nsmallest bisect_left bisect_right " +
  "hypot trunc is_integer ctime gmtime localtime mktime monotonic tzname astimezone weekday microsecond access R_OK W_OK X_OK " +
  "uname pathsep byteorder implementation getdefaultencoding getsizeof encoding isatty with_name is_absolute suffixes " +
  "commonpath east_asian_width token_hex ip_address ip_network is_private ConfigParser sections has_section has_option " +
  "etree ElementTree fromstring getroot findtext iter tag attrib text Assign AnnAssign Attribute Constant Return Expr targets " +
  "target value attr func bases decorator_list returns col_offset iter_child_nodes get_source_segment annotations Any List " +
  "Dict Set Tuple Optional Iterable";

/** The builtins that run code, reach attributes by name, or ask for a terminal. */
const FORBIDDEN =
  "eval exec compile getattr setattr delattr globals locals vars breakpoint help memoryview super class";

const MAX_NESTING = 3;

function tokenise(script: string, nesting = 0): string[] | undefined {
  const pattern =
    /(?:[ \t\r\f]|\\\n)+|#[^\n]*|([a-zA-Z]{0,2})("""(?:[^"\\]|\\[^]|"(?!""))*"""|'''(?:[^'\\]|\\[^]|'(?!''))*'''|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*')|\d[\w]*(?:\.\d*)?|[\w\uFDD2]+|[=!<>:+*/-]=|[\n!#-&(-~]/y;
  const tokens: string[] = [];
  while (pattern.lastIndex < script.length) {
    const [token, prefix = "", text] = pattern.exec(script) ?? [];
    if (token === undefined) return undefined;
    if (/^(?:[ \t\r\f#]|\\\n)/.test(token)) continue;
    tokens.push(/^[rbu]?$/i.test(prefix) ? text ?? token : token);
    if (text === undefined || !/^r?[ft]r?$/i.test(prefix)) continue;
    // Every field of a formatted string is code. One that is cut short by a quote fails here.
    const fields = text.match(/\{(?:[^{}]|\{[^{}]*\})*\}/g) ?? [];
    if (nesting >= MAX_NESTING || fields.join("").split("{").length !== text.split("{").length) return undefined;
    for (const field of fields) {
      const inner = tokenise(field.replace(/:[<>^=+\-#\d,_. ]*[a-z%]?\}$/, "}").replaceAll("#", " "), nesting + 1);
      if (!inner) return undefined;
      for (const part of inner) tokens.push(part);
    }
  }
  return tokens;
}

/** The top-level modules that a script imports. */
export function pythonImports(script: string): string[] {
  return `${MODULES} ${LIBRARIES}`.split(" ").filter((name) => new RegExp(`\\b${name}\\b`).test(script));
}

/** Checks the import statement at `at`, and returns where it ends. */
function skipImport(tokens: readonly string[], at: number): number | undefined {
  let end = at;
  for (let open = false; end < tokens.length && (open || !"\n;".includes(tokens[end] ?? "")); end++) {
    open = tokens[end] === "(" || open && tokens[end] !== ")";
  }
  const words = tokens.slice(at, end).filter((token) => !"()\n".includes(token));
  const isFrom = words[0] === "from";
  const sound = words.every((word, i) => {
    const before = words[i - 1];
    if (i === 0 || among(", . import as", word)) return word !== "." || isName(before) && before !== "from";
    if (before === "as") return words[i - 2] !== "os" && words[i - 2] !== "Path" && !among("Path os open", word);
    return i === 1 || !isFrom && before === ","
      ? among(`${MODULES} ${LIBRARIES}`, word)
      : among(ATTRIBUTES, word) && !among("load system", word) || word === "load" && words[1] === "json";
  });
  return sound ? end : undefined;
}

/** The files that a Python script writes. Nothing unless all that it uses is known to do no more than that. */
export function pythonWrites(script: string): string[] | undefined {
  const tokens = tokenise(script);
  if (!tokens) return undefined;
  const bound = bindings(
    tokens,
    (at) => tokens[at + 1] === "." || tokens[at - 1] === "(" && among("open Path print", tokens[at - 2] ?? ""),
  );
  const pathOf = (expression: readonly string[] | undefined, hops = 2): string | undefined => {
    const text = expression?.join("") ?? "";
    const inner = /^(?:pathlib\.)?Path\((.*)\)$/.exec(text)?.[1];
    if (inner !== undefined) return pathOf([inner], hops);
    const at = bound.get(text) ?? -1;
    if (at < 0 || hops === 0) return literalOf(expression);
    const line = tokens.slice(at + 2, at + 12);
    const assigned = tokens[at + 1] === "=" && "\n;".includes(tokens[at - 1] ?? "\n");
    return assigned
      ? pathOf(line.slice(0, [...line, "\n"].findIndex((token) => "\n;".includes(token))), hops - 1)
      : undefined;
  };
  const receiver = (at: number): readonly string[] | undefined =>
    tokens[at - 2] === ")"
      ? (tokens[at - 6] === "." && tokens[at - 7] !== "pathlib" || tokens[at - 6] === "/"
        ? undefined
        : tokens.slice(Math.max(at - 5, 0), at - 1))
      : tokens[at - 3] === "."
      ? undefined
      : tokens.slice(at - 2, at - 1);
  const writes: (string | undefined)[] = [];
  const opens = (path: readonly string[] | undefined, args: string[][] | undefined): void => {
    const given = args?.find((arg) => arg[0] === "mode" && arg[1] === "=")?.slice(2) ??
      (args?.[0]?.[1] === "=" ? undefined : args?.[0]);
    const mode = given ? literalOf(given) : "r";
    if (!args || mode === undefined || [path, ...args].some((arg) => arg?.[0] === "*" || arg?.[0] === "opener")) {
      writes.push(undefined);
    } else if (/[^rbt]/.test(mode)) writes.push(pathOf(path));
  };

  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    const args = (): string[][] | undefined => tokens[at + 1] === "(" ? callArguments(tokens, at + 1) : undefined;
    if (token === "path" && tokens[at - 2] === "sys" && !")\n,;:".includes(tokens[at + 1] ?? "\n")) return undefined;
    if (!isName(token)) {
      if (/^[a-zA-Z]{2}["']/.test(token) && !/^(?:r[bft]|[bft]r)/i.test(token)) return undefined;
    } else if (tokens[at - 1] !== ".") {
      if (token === "import" || token === "from" && "\n;:".includes(tokens[at - 1] ?? "\n")) {
        const end = skipImport(tokens, at);
        if (end === undefined) return undefined;
        at = end;
      } else if (token === "type" && tokens[at + 1] === "(") {
        // The class of a file opens others, and that of a path moves them.
        const end = at + 3 + (args()?.[0]?.length ?? 0);
        const after = tokens.slice(end, end + 2).join("");
        if (tokens[at - 1] === "=" || /^(?:\(|\.(?!__name__))/.test(after)) return undefined;
      } else if (token === "open") opens(args()?.[0], args()?.slice(args()?.[0]?.[1] === "=" ? 0 : 1));
      // These have a `replace` that moves files, so they may not go by another name.
      else if (token === "os" && tokens[at + 1] !== "." || token === "Path" && !".(".includes(tokens[at + 1] ?? " ")) {
        return undefined;
      } else if (among(FORBIDDEN, token) || token.startsWith("__") && token !== "__name__") return undefined;
    } else if (token === "open") {
      if (among("os Path", tokens[at - 2] ?? "") || !tokens.includes("pathlib")) return undefined;
      opens(receiver(at), args());
    } else if (token === "write_text" || token === "write_bytes") writes.push(pathOf(receiver(at)));
    // An XML tree writes to the file that it is given.
    else if (token === "write" && tokens.includes("xml")) return undefined;
    else if (token === "replace") {
      if (among("os Path", tokens[at - 2] ?? "") || (args()?.length ?? 0) < 2) return undefined;
    } else if (token === "system" ? tokens[at - 2] !== "platform" : !among(ATTRIBUTES, token)) return undefined;
    else if (
      among("load dump", token) && !among("json tomllib tomli toml ast", tokens[at - 2] ?? "") &&
      !(token === "dump" && tokens[at - 2] === "yaml")
    ) return undefined;
    else if (
      among("copy insert append extend", token) &&
      (token === "copy" ? tokens[at + 2] !== ")" : tokens[at - 2] === "path")
    ) return undefined;
  }
  return writes.every((path) => path !== undefined) ? writes : undefined;
}
