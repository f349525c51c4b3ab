// The fields of grid_fields.html.
export function showGrid(form, grid) {
  const { numbering, columns, rows, low_columns: low } = form.elements;
  [numbering.value, columns.value, rows.value, low.value] = [
    grid.numbering,
    grid.columns ?? "",
    grid.rows ?? "",
    grid.low_columns ?? "even",
  ];
  numbering.value ||= "ccrr";
  low.value ||= "even";
  fitToNumbering(form);
}

export function fitToNumbering(form) {
  const { numbering, columns } = form.elements;
  columns.max = numbering.selectedOptions[0].dataset.mostColumns;
  for (const field of form.querySelectorAll("[data-for-numbering]")) {
    field.hidden = field.dataset.forNumbering !== numbering.value;
  }
}

export function gridIn(form) {
  const { numbering, columns, rows, low_columns: low } = form.elements;
  return {
    numbering: numbering.value,
    columns: Number(columns.value),
    rows: Number(rows.value),
    low_columns: low.value,
  };
}
