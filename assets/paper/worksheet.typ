// The look of a worksheet and its key: black on white, so that it photocopies.
// The generated document defines `paper`, `family`, `tint`, `labels` and `is-key` above this.

#let grey = luma(90)
#let pen = if is-key { rgb("#12358F") } else { black }
#let indent = 7mm

#let worksheet(body) = {
  // Letter is shorter, and makes up for most of that in its margins.
  set page(paper: paper, margin: if paper == "a4" { (x: 17mm, top: 14mm, bottom: 17mm) } else { (x: 17mm, top: 10mm, bottom: 13mm) })
  set text(font: family, size: if is-key { 8.6pt } else { 9.2pt }, hyphenate: false, ligatures: false, features: (calt: 0))
  set par(leading: 0.6em, spacing: 0.8em)
  set block(spacing: if is-key { 0.7em } else { 0.85em })
  show math.equation: set text(font: ("New Computer Modern Math", family), weight: 450)
  show heading.where(level: 1): set text(size: 15pt, weight: 600)
  show heading.where(level: 2): set text(size: 11pt, weight: 600)
  body
}

#let maths(body) = text(size: 1.15em, top-edge: "bounds", bottom-edge: "bounds", $display(body)$)

#let field(name) = [#name#h(2mm)#box(width: 1fr, stroke: (bottom: 0.5pt))]

// Each version begins on the front of a sheet of paper, and counts its own pages.
#let sheet(version, body) = {
  let name = if is-key { labels.answers } else { labels.heading }
  let name = if version == none { name } else [#name · #version]
  set page(footer: context text(size: 7.5pt, fill: grey)[#name#h(1fr)#counter(page).display()])
  counter(page).update(1)
  grid(
    columns: (1fr, auto), column-gutter: 6mm, align: bottom,
    heading(level: 1, outlined: false, labels.title),
    box(stroke: 0.8pt, radius: 2pt, inset: (x: 2.4mm, y: 1.8mm), text(weight: 600, name)),
  )
  place(hide(heading(level: 1, name)))
  if not is-key {
    v(3.5mm)
    grid(columns: (5fr, 2fr), column-gutter: 6mm, field(labels.name), field(labels.date))
    text(fill: grey, size: 8.2pt, labels.advice)
  }
  body
}

// The back of a version's last sheet, where it has an odd number of pages.
#let spare-page(version) = {
  set page(footer: if not is-key { text(size: 7.5pt, fill: grey)[#labels.spare · #version] })
  pagebreak(weak: true, to: "odd")
}

#let question(number, title) = block(above: 4.5mm, below: 2.6mm, sticky: true, {
  grid(
    columns: (indent, auto, 1fr), align: horizon,
    box(width: 4.8mm, height: 4.8mm, radius: 50%, fill: black, align(center + horizon, text(fill: white, weight: 600, str(number)))),
    heading(level: 2, outlined: false, title),
    pad(left: 3mm, line(length: 100%, stroke: 0.5pt + grey)),
  )
})

#let on-one-page(body) = block(above: 4.5mm, width: 100%, breakable: false, body)

#let say(body) = block(sticky: true, inset: (left: indent), width: 100%, body)

#let task(letter, body) = block(sticky: true, grid(columns: (indent, 1fr), text(weight: 600)[(#letter)], body))

// Each stays whole unless it is wider than the line.
#let running(gap, items) = {
  set par(leading: 0.9em)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  items.map(box).join([#h(gap, weak: true) ])
}

#let formulas(..items) = block(sticky: true, inset: (left: indent), width: 100%, running(9mm, items.pos()))

// What is left of a page is shared out among the rooms on it.
#let room(lines, stretch) = {
  block(height: lines * 4.6mm, spacing: 0pt, hide[.])  // an empty block would let what is above it stick to what follows
  if stretch { v(lines * 1fr) }
}

// Set smaller where its lines would otherwise break.
#let unbroken(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else { scale(room.width / width * 100%, reflow: true, box(width: width + 0.1pt, body)) }
})

#let working(columns, ..lines) = pad(left: indent, block(
  width: 100%, breakable: false, inset: (left: 2.5mm, y: 0.8mm), stroke: (left: 1.2pt + pen),
  {
    set text(fill: pen, top-edge: "bounds", bottom-edge: "bounds")
    if columns == 0 { running(7mm, lines.pos()) } else {
      let table = grid(columns: (auto,) * columns, column-gutter: 9mm, row-gutter: 0.65em, align: horizon, ..lines)
      if columns == 1 { table } else { unbroken(table) }
    }
  },
))

#let blank = table.cell(box(width: 12mm, height: 3.6mm))
#let filled(body) = text(fill: pen, weight: 600, body)

#let numbers(columns, headed, ..cells) = block(breakable: false, inset: (left: indent), table(
  columns: columns, align: center + horizon,
  inset: (x, y) => (x: if columns > 10 { 1.6mm } else { 2.2mm }, y: if headed and y == 0 { 1.8mm } else { 1.3mm }),
  stroke: (x, y) => (rest: 0.4pt + grey, ..if headed and y == 1 { (top: 0.9pt) }),
  ..cells,
))

// Places are shares of the plot, from its lower left corner.
#let chart(width, height, picture, names, x-ticks, y-ticks, notes) = {
  let at(x, y, body, side: center + horizon) = place(
    dx: x * width - 15mm, dy: (1 - y) * height - 5mm, box(width: 30mm, height: 10mm, align(side, body)),
  )
  set text(size: 7.5pt)
  let name-size = if width > 50mm { 10pt } else { 8pt }
  let ticks = y-ticks.map(((y, name)) => name)
  block(breakable: false, context {
    let margin = calc.max(3mm, ..ticks.map(name => measure(name).width)) + 1.2mm
    pad(left: margin, top: 5mm, bottom: 7mm, right: 1mm, box(width: width, height: height, {
      place(image(bytes(picture), format: "svg", width: width, height: height))
      for (x, name) in x-ticks { at(x, -2.6mm / height, name) }
      for (y, name) in y-ticks { at(-16.2mm / width, y, name, side: right + horizon) }
      for (x, y, note) in notes { at(x, y, box(fill: white, outset: 0.5mm, radius: 0.5mm, note)) }
      at(0, 1 + 3.3mm / height, text(size: name-size, names.at(1)))
      at(0.5, -(3mm + name-size) / height, text(size: name-size, names.at(0)))
    }))
  })
}

#let panels(..each) = block(breakable: false, sticky: true, inset: (left: indent), grid(
  columns: (1fr,) * 4,
  ..each.pos().map(((name, plot)) => {
    place(top + center, dx: 2mm, text(weight: 600, size: 10pt, name))
    plot
  }),
))

#let beside(plot, body) = block(breakable: false, grid(columns: (auto, 1fr), column-gutter: 4mm, plot, pad(top: 5mm, body)))

#let diagram(layers, body) = {
  let (step, pitch, radius) = (17mm, 11mm, 4.3mm)
  let height = calc.max(..layers.map(each => each.len())) * pitch
  let spot(layer, unit) = (radius + layer * step, height / 2 + (unit - (layers.at(layer).len() - 1) / 2) * pitch)
  let picture = box(width: (layers.len() - 1) * step + 2 * radius, height: height, {
    for layer in range(1, layers.len()) {
      for unit in range(layers.at(layer).len()) {
        for source in range(layers.at(layer - 1).len()) {
          place(line(start: spot(layer - 1, source), end: spot(layer, unit), stroke: 0.6pt))
        }
      }
    }
    for (layer, names) in layers.enumerate() {
      for (unit, name) in names.enumerate() {
        let (x, y) = spot(layer, unit)
        place(dx: x - radius, dy: y - radius, circle(radius: radius, fill: white, stroke: 0.7pt))
        place(dx: x - 10mm, dy: y - radius, box(width: 20mm, height: 2 * radius, align(center + horizon, context {
          text(size: calc.min(0.9, 1.6 * radius / measure(name).width) * 1em, name)
        })))
      }
    }
  })
  block(breakable: false, inset: (left: indent), grid(columns: (auto, 1fr), align: horizon, picture, body))
}
