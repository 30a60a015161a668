// The pipeline's options, checked, by the names in nextflow.config. An option that has no value is left out.
def readOptions(given, stray_words) {
    def switches = ['all', 'ignore_missing', 'track', 'report']
    def words = ['fpr', 'min_score', 'top', 'format', 'strand', 'promoter_length', 'bin_size']
    def known = ['input', 'outdir', 'image', 'model'] + words + switches
    checkNames(given.keySet(), known)
    if (stray_words) {
        error("'${stray_words.first()}' belongs to no option. Each option takes one value, and genomes go in the sample sheet")
    }

    def options = known
        .collectEntries { name -> [name, valueOf(name, given, name in switches)] }
        .findAll { _name, value -> value != null }
    if (!options.input) {
        error('Give a sample sheet with --input')
    }
    // nextflow.config writes these into a command, without quotes.
    def not_a_word = words.find { name -> options.containsKey(name) && !(options[name] ==~ /[\w.+-]+/) }
    if (not_a_word) {
        error("--${not_a_word} takes one number or word, such as 0.001 or 1000, not '${options[not_a_word]}'")
    }
    def cuts = ['fpr', 'min_score', 'top'].findAll { name -> options.containsKey(name) }
    if (cuts.size() > 1) {
        error("--${cuts.join(' and --')} each set the cut. Give only one")
    }
    return options
}

// Nextflow keeps --min-score as 'min-score' or turns it into 'minScore', depending on its version.
def spellings(name) {
    return [name, name.replace('_', '-'), name.replaceAll(/_(.)/) { _whole, letter -> letter.toUpperCase() }]
}

// Older versions of Nextflow guess a value's type and newer ones leave it as text, so read it as text.
def valueOf(name, given, is_switch) {
    def texts = given
        .findAll { key, value -> key in spellings(name) && value != null }
        .collect { _key, value -> is_switch ? value.toString().toLowerCase() : value.toString() }
        .unique()
    if (texts.size() > 1) {
        error("--${name} is given in two spellings, as ${texts.join(' and ')}. Use one spelling everywhere")
    }
    if (is_switch && texts - ['true', 'false']) {
        error("--${name} takes true or false, not '${texts.first()}'")
    }
    return texts && is_switch ? texts.first() == 'true' : texts[0]
}

// Nextflow accepts any option, so a misspelt cut would silently give the default one.
def checkNames(names, known) {
    def typed = workflow.commandLine.findAll(/ '?--([\w-]+)/) { _whole, name -> name }
    def repeated = ['input', 'model'].find { name -> typed.count(name) > 1 }
    if (repeated) {
        error("--${repeated} is given more than once. Give it once, with a row in the sample sheet for each scan")
    }

    def unknown = names.findAll { name -> !known.any { option -> name in spellings(option) } }
    def chosen = (typed + namesInParamsFile()).find { name -> unknown.any { other -> bareName(other) == bareName(name) } }
    if (chosen) {
        error("Unknown option --${chosen}. The options are --${known.join(', --')}. Regions and annotations go in the sample sheet")
    }
    // A cluster's shared config file sets parameters for every pipeline, so these are no error.
    if (unknown) {
        log.warn("These parameters are not options of sixmascan, and it does not use them: ${unknown.join(', ')}")
    }
}

def namesInParamsFile() {
    def name = workflow.commandLine.find(/ -params-file[ =]+(?:'([^']*)'|(\S+))/) { _whole, quoted, plain -> quoted ?: plain }
    def path = workflow.launchDir.resolve(name ?: System.getenv('NXF_PARAMS_FILE') ?: '.')
    // In JSON and in YAML alike, a name stands before a colon.
    return path.isFile() ? path.text.findAll(/([\w-]+)["']?\s*:/) { _whole, key -> key } : []
}

def bareName(name) {
    return name.toLowerCase().replaceAll(/[-_]/, '')
}
