// The sample sheet's rows, checked. What a row leaves out is [], which is how a module takes it.
def readSamples(sheet, default_model) {
    def lines = sheet.getText('UTF-8').replace('\uFEFF', '').readLines().findAll { line -> line =~ /[^\s,;]/ }
    if (lines.size() < 2) {
        error("${sheet}: no samples; give a header and a row for each genome")
    }
    def separator = lines.first().find(/[,;\t]/) ?: ','
    def header = splitCells(lines.first(), separator).collect { name -> name.toLowerCase() }
    def named = header - ''
    if (!named.containsAll(['sample', 'genome']) || named - ['sample', 'genome', 'regions', 'annotation', 'model'] || named != named.toUnique()) {
        error("${sheet}: the header must be sample,genome and, if needed, regions,annotation,model; found ${header.join(',')}")
    }
    def samples = lines
        .tail()
        .collect { line ->
            def cells = splitCells(line, separator)
            if (cells.withIndex().any { cell, column -> cell && !header[column] }) {
                error("${sheet}: a cell with no heading in this row; put quotes around text that holds '${separator}': ${line}")
            }
            readSample([header, cells].transpose().collectEntries(), sheet, default_model)
        }
    // Without case, since some file systems would give two samples one output file.
    def repeated = samples.countBy { sample -> sample.id.toLowerCase() }.find { _name, count -> count > 1 }
    if (repeated) {
        error("${sheet}: more than one row for the sample '${repeated.key}'; give each a name of its own")
    }
    return samples
}

def readSample(row, sheet, default_model) {
    if (!row.sample || !row.genome || row.sample =~ /^\.|\//) {
        error("${sheet}: each row needs a genome, and a sample name with no '/' and no leading '.'; found ${row}")
    }
    def model = row.model ?: default_model
    def bundled = model ==~ /[a-z0-9+-]+/
    return [
        id: row.sample,
        genome: inputFile(row.genome, sheet.parent),
        regions: row.regions ? inputFile(row.regions, sheet.parent) : [],
        annotation: row.annotation ? inputFile(row.annotation, sheet.parent) : [],
        model_name: bundled ? model : [],
        model_file: bundled ? [] : inputFile(model, row.model ? sheet.parent : workflow.launchDir),
    ]
}

// splitCsv refuses the doubled quotes that spreadsheets write for a quote.
def splitCells(line, separator) {
    def cell = separator + ' *(?:"((?:[^"]|"")*)" *(?=' + separator + '|$)|([^' + separator + ']*))'
    return (separator + line).findAll(cell) { _whole, quoted, plain -> (quoted?.replace('""', '"') ?: plain ?: '').trim() }
}

def inputFile(name, folder) {
    def remote = name.contains('://')
    def path = remote ? file(name, glob: false) : folder.resolve(name)
    if (!path.exists()) {
        error("${path}: no such file; paths in the sample sheet start from the sheet's folder")
    }
    // Nextflow links an input with a shell command in which these characters are not escaped.
    return "${remote ? path : path.toRealPath()} ${path.name}" =~ /[$*?\[\]{}\t]/ ? plainCopy(path) : path
}

def plainCopy(path) {
    def state = "${path.toUriString()} ${path.size()} ${path.lastModified()}".toString()
    def copy = workflow.workDir.resolve("inputs/${state.md5()}/${path.name.replaceAll(/[^\w.+-]/, '_')}")
    if (!copy.exists()) {
        copy.parent.mkdirs()
        path.copyTo(copy.resolveSibling(copy.name + '.part')).moveTo(copy)
    }
    return copy
}
