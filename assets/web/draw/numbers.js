// Numbers as the videos write them, and round values for an axis.

const RAISED = Object.fromEntries([..."0123456789-"].map((digit, place) => [digit, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"[place]]));
let numberMarks = { decimal: ".", group: ",", group_sizes: [3, 3] };

/** As a backdrop gives it. */
export function setLocale(locale) {
  numberMarks = locale;
}

export function magnitude(value) {
  return value ? Math.floor(Math.log10(Math.abs(value)) + 1e-12) : 0;
}

function toDecimals(value, decimals, { trim = false, grouped = true } = {}) {
  const { decimal, group, group_sizes: [last, others] } = numberMarks;
  const [whole, fraction = ""] = Math.abs(value).toFixed(Math.min(Math.max(decimals, 0), 20)).split(".");
  const before = grouped ? whole.replace(new RegExp(`\\B(?=(\\d{${others}})*\\d{${last}}$)`, "g"), group) : whole;
  const after = trim ? fraction.replace(/0+$/, "") : fraction;
  return `${value < 0 && /[1-9]/.test(whole + fraction) ? "−" : ""}${before}${after && decimal}${after}`;
}

/** To so many significant digits. A number that changes keeps its zeros, so that its digits stay in place. */
export function numeral(value, digits = 4, trim = true) {
  if (!value || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e9)) return toDecimals(value, digits - 1 - magnitude(value), { trim });
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const raised = [...String(Number(exponent))].map((digit) => RAISED[digit]).join("");
  return `${toDecimals(Number(mantissa), digits - 1, { trim })}×10${raised}`;
}

function compact(value) {
  const [unit, letter] = Math.abs(value) >= 1e6 ? [1e6, "M"] : [1e3, "k"];
  return Math.abs(value) >= 1e3 && Math.abs(value) < 1e9 ? numeral(value / unit, 10) + letter : numeral(value, 10);
}

/** At most `most` pairs of a round value and its label. */
export function ticks([low, high], most, whole = false) {
  const power = 10 ** magnitude((high - low) / most);
  const spacing = Math.max([1, 2, 5, 10].map((unit) => unit * power).find((each) => (high - low) / each <= most) ?? 10 * power, whole ? 1 : 0);
  const first = Math.ceil(low / spacing - 1e-9), count = Math.floor(high / spacing + 1e-9) - first + 1;
  const size = Math.max(Math.abs(low), Math.abs(high)), years = low >= 1700 && high <= 2200;
  return Array.from({ length: Math.min(Math.max(count, 0), 50) }, (_, index) => {
    const value = Number(((first + index) * spacing).toPrecision(14));
    if (!value || size < 1e-3 || (size >= 1e5 && spacing >= 1e3)) return [value, compact(value)];
    return [value, toDecimals(value, -magnitude(spacing), { grouped: !years })];
  });
}

/** The same for a logarithmic axis, whose values are exponents. */
export function powerTicks([low, high], most) {
  const units = high - low < most / 2 ? [1, 3] : [1], found = [];
  const stride = Math.max(1, Math.ceil((high - low) / most));
  for (let power = Math.floor(low / stride) * stride; power <= high; power += stride) {
    for (const unit of units) {
      const place = power + Math.log10(unit), value = Number(`${unit}e${power}`);
      if (place >= low && place <= high) found.push([place, (high >= 5 ? compact(value) : numeral(value)).replace(/^1×/, "")]);
    }
  }
  return found;
}
