<!-- The choice of known sites, which the train and evaluate tools share. -->
<macros>
    <token name="@LABEL_FUNCTIONS@"><![CDATA[
#def link_labels($labels)
    #if $labels.kind == 'sites'
        $link_genome($labels.genome)
        $link('sites', $labels.sites)
        #for $number, $replicate in enumerate($labels.replicates or [], 2)
            $link('sites%d' % $number, $replicate)
        #end for
        #if $labels.bed
            $link('measured', $labels.bed)
        #end if
    #elif $labels.kind == 'fasta'
        $link('positives', $labels.positives)
        $link('negatives', $labels.negatives)
    #elif $labels.kind == 'table'
        $link('windows', $labels.windows)
    #end if
#end def
#def label_options($labels)
    #if $labels.kind == 'sites'
        --genome '$genome_path($labels.genome)'
        --sites '$linked("sites", $labels.sites)'
        #for $number, $replicate in enumerate($labels.replicates or [], 2)
            --sites '$linked("sites%d" % $number, $replicate)'
        #end for
        #if $labels.bed
            --bed '$linked("measured", $labels.bed)'
        #end if
        --min-coverage $labels.min_coverage
        --min-fraction $labels.min_fraction
    #elif $labels.kind == 'fasta'
        --positives '$linked("positives", $labels.positives)'
        --negatives '$linked("negatives", $labels.negatives)'
    #elif $labels.kind == 'table'
        --windows '$linked("windows", $labels.windows)'
    #end if
#end def
    ]]></token>
    <token name="@LABEL_FIELDS@">
        "genome": "'Genome'",
        "sites": "'Measured 6mA sites'",
        "bed": "'The part of the genome that was measured'",
        "min_coverage": "'Reads that a site needs'",
        "min_fraction": "'Share of reads that must be methylated'",
        "positives": "'Windows with 6mA at the centre'",
        "negatives": "'Windows with an unmethylated A at the centre'",
        "windows": "'Labelled windows'"
    </token>
    <token name="@SITE_FORMATS@">bed,gff,gff3,gff3.gz,tabular,tabular.gz,tsv,csv</token>
    <xml name="labels" tokens="label">
        <conditional name="labels">
            <param name="kind" type="select" label="@LABEL@">
                <option value="sites" selected="true">A genome and its measured sites</option>
                <option value="fasta">Two FASTA files of 41-nt windows</option>
                <option value="table">A table of labelled 41-nt windows</option>
                <yield name="options"/>
            </param>
            <when value="sites">
                <expand macro="genome" name="genome"/>
                <param argument="--sites" type="data" format="@SITE_FORMATS@" label="Measured 6mA sites" help="BED, modkit's bedMethyl or ipdSummary's GFF, on the same assembly.">
                    <!-- The form preselects the newest table, and a model would look perfect beside its own calls. -->
                    <validator type="expression" message="This dataset holds sixmascan's own results. Choose sites that an experiment measured">not (value.creating_job and 'sixmascan_' in value.creating_job.tool_id)</validator>
                </param>
                <param name="replicates" type="data" format="@SITE_FORMATS@" multiple="true" optional="true" label="Replicates" help="More files of sites that were measured on the same genome."/>
                <expand macro="measured_part"/>
                <param argument="--min-coverage" type="integer" min="0" value="10" label="Reads that a site needs" help="Used where the file gives coverage."/>
                <param argument="--min-fraction" type="float" min="0" max="1" value="0.5" label="Share of reads that must be methylated" help="Used where the file gives that share."/>
                <yield name="sites"/>
            </when>
            <when value="fasta">
                <expand macro="positives"/>
                <param argument="--negatives" type="data" format="fasta,fasta.gz" label="Windows with an unmethylated A at the centre"/>
            </when>
            <when value="table">
                <param argument="--windows" type="data" format="@TABLE_FORMATS@" label="Labelled windows" help="A column of sequences and a column of labels, where 1 is 6mA and 0 is not."/>
            </when>
            <yield name="whens"/>
        </conditional>
    </xml>
    <xml name="measured_part">
        <param argument="--bed" type="data" format="bed" optional="true" label="The part of the genome that was measured" help="Adenines outside it count neither as sites nor as unmethylated. Leave it empty if the whole genome was measured."/>
    </xml>
    <xml name="positives">
        <param argument="--positives" type="data" format="fasta,fasta.gz" label="Windows with 6mA at the centre"/>
    </xml>
    <xml name="genome" tokens="name">
        <conditional name="@NAME@">
            <param name="source" type="select" label="Take the genome from">
                <option value="history" selected="true">The history</option>
                <option value="cached">The built-in genomes</option>
            </param>
            <expand macro="genome_sources"/>
        </conditional>
    </xml>
</macros>
