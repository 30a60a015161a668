process SIXMASCAN_SCAN {
    // The tag becomes a cluster job's name, unquoted, and sbatch refuses a lone quote.
    tag "${meta.id.toString().replaceAll(/[^\w.+-]/, '_')}"
    label 'process_low'

    // Neither is published yet: build the image from containers/Dockerfile, or the package from containers/bioconda.
    conda "${moduleDir}/environment.yml"
    container 'localhost/sixmascan:0.2.0'

    input:
    tuple val(meta), path(genome, stageAs: 'genome/*'), path(bed, stageAs: 'bed/*'), val(model_name), path(model_file, stageAs: 'model/*'), path(annotation, stageAs: 'annotation/*')
    val make_track
    val make_report

    output:
    tuple val(meta), path("*.{bed,tsv}.gz"), emit: sites
    tuple val(meta), path("*.{tbi,csi}"), emit: index, optional: true
    tuple val(meta), path("*_mqc.json"), emit: summary
    tuple val(meta), path("*.regions.tsv"), emit: per_region, optional: true
    tuple val(meta), path("*.genes.tsv"), emit: per_gene, optional: true
    tuple val(meta), path("*.bw"), emit: track, optional: true
    tuple val(meta), path("*.html"), emit: report, optional: true
    tuple val("${task.process}"), val('sixmascan'), eval("sixmascan --version | sed 's/sixmascan //'"), topic: versions, emit: versions_sixmascan

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    // Options that need an annotation. A sample that has none is scanned without them.
    def args2 = task.ext.args2 ?: ''
    def prefix = task.ext.prefix ?: "${meta.id}"
    def stem = shellWord("./${prefix}")
    def regions = bed ? "--bed ${shellWord(bed)} --per-region ${stem}.regions.tsv" : ''
    def genes = annotation ? "--annotation ${shellWord(annotation)} --per-gene ${stem}.genes.tsv ${args2}" : ''
    def model = model_file || model_name ? "--model ${shellWord(model_file ?: model_name)}" : ''
    def track = make_track ? "--track ${stem}.bw" : ''
    def report = make_report ? "--report ${stem}.html" : ''
    """
    sixmascan scan \\
        ${shellWord(genome)} \\
        ${args} \\
        ${regions} \\
        ${genes} \\
        ${model} \\
        ${track} \\
        ${report} \\
        --threads ${task.cpus} \\
        --summary ${stem}_mqc.json \\
        --output ${stem}.${sitesFormat(args)}.gz
    """

    stub:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: "${meta.id}"
    def stem = shellWord("./${prefix}")
    def sites = "${stem}.${sitesFormat(args)}.gz"
    """
    printf '' | gzip > ${sites}
    echo '{}' > ${stem}_mqc.json
    ${args.contains('--index') ? "touch ${sites}.tbi" : ''}
    ${bed ? "touch ${stem}.regions.tsv" : ''}
    ${annotation ? "touch ${stem}.genes.tsv" : ''}
    ${make_track ? "touch ${stem}.bw" : ''}
    ${make_report ? "touch ${stem}.html" : ''}
    """
}

def sitesFormat(args) {
    return args =~ /--format[ =]+['"]?tsv/ ? 'tsv' : 'bed'
}

// One word for the shell, whatever the text holds.
def shellWord(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}
