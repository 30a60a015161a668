#!/usr/bin/env nextflow
// Scans each genome of a sample sheet as its own task, and gathers the summaries for MultiQC.

include { MULTIQC        } from './modules/multiqc/main'
include { SIXMASCAN_SCAN } from './modules/sixmascan/scan/main'
include { readOptions    } from './options'
include { readSamples    } from './samplesheet'

workflow {
    def options = readOptions(params, args)
    def samples = readSamples(file(options.input, glob: false, checkIfExists: true), options.model)
    if (options.promoter_length && !samples.any { sample -> sample.annotation != [] }) {
        error("--promoter_length needs genes. Give a GFF3 or GTF file in the sample sheet's annotation column")
    }
    def scans = samples.collect { sample ->
        [[id: sample.id], sample.genome, sample.regions, sample.model_name, sample.model_file, sample.annotation]
    }
    SIXMASCAN_SCAN(channel.fromList(scans), options.track == true, options.report == true)

    // Nextflow cannot stage every sample's name. MultiQC reads the name from inside the summary.
    def summaries = SIXMASCAN_SCAN.out.summary.collectFile { meta, summary -> ["${meta.id.md5()}_mqc.json", summary] }
    def versions = SIXMASCAN_SCAN.out.versions_sixmascan
        .map { _process, tool, version -> "${tool}: '${version}'\n" }
        .unique()
        .collectFile(name: 'sixmascan_mqc_versions.yml')
    MULTIQC(summaries.mix(versions).collect(sort: true))
}
