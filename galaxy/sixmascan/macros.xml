<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.1</token>
    <token name="@GENOME_FORMATS@">fasta,fasta.gz,fasta.bz2,genbank,genbank.gz,embl,embl.gz,twobit</token>
    <token name="@TABLE_FORMATS@">tabular,tabular.gz,tsv,csv</token>
    <!-- Messages and reports name their inputs, so each is linked under its name in the history.
         A folder apiece keeps equal names apart. -->
    <token name="@LINK_FUNCTIONS@"><![CDATA[
#import re
#def linked($folder, $dataset)
    #return $folder + '/' + re.sub(r'[^A-Za-z0-9_.+:, -]|^\.|^$', '_', str($dataset.element_identifier))[:200]
#end def
#def link($folder, $dataset)
    mkdir '$folder' && ln -s '$dataset' '$linked($folder, $dataset)' &&
#end def
#def link_genome($choice)
    #if $choice.source == 'history'
        $link('genome', $choice.file)
    #end if
#end def
#def genome_path($choice)
    #return $linked('genome', $choice.file) if $choice.source == 'history' else $choice.build.fields.path
#end def
    ]]></token>
    <!-- A Galaxy user types no flags or commands. Each tool sets SIXMASCAN_LABELS, so that messages and
         reports name its form's fields and these tools in their place. -->
    <token name="@TOOL_NAMES@">
        "sixmascan.scan": "the tool 'sixmascan scan'",
        "sixmascan.classify": "the tool 'sixmascan classify'",
        "sixmascan.evaluate": "the tool 'sixmascan evaluate'",
        "sixmascan.train": "the tool 'sixmascan train'"
    </token>
    <token name="@GENE_FIELDS@">
        "annotation": "'Gene annotation'",
        "per_gene": "'A table of calls in each gene'",
        "promoter_length": "'Bases in a promoter'"
    </token>
    <token name="@GENE_FUNCTION@"><![CDATA[
#def gene_options($genes)
    #if $genes.annotation
        --annotation '$linked("annotation", $genes.annotation)'
        --promoter-length $genes.promoter_length
        #if $genes.per_gene
            --per-gene '$gene_table'
        #end if
    #end if
#end def
    ]]></token>
    <token name="@HTML_HELP@"><![CDATA[
If Galaxy shows the report as source text, download the page and open it, or ask the administrator to allow this tool's HTML.
    ]]></token>
    <token name="@SCORE_MEANING@"><![CDATA[
**What a score means**

A score says how much the 41 bases around an adenine resemble sites that sequencing called 6mA in the model's training data. It is neither a measurement nor a probability: it is the same in every tissue, and most calls in a plant or animal genome are not methylated. The share of adenines called follows a genome's base composition, so many calls are no sign of methylation. Scores run from 0 to 1.
    ]]></token>
    <xml name="preamble">
        <edam_topics>
            <edam_topic>topic_3173</edam_topic>
            <edam_topic>topic_0080</edam_topic>
        </edam_topics>
        <edam_operations>
            <yield/>
        </edam_operations>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">sixmascan</requirement>
        </requirements>
        <version_command>sixmascan --version</version_command>
    </xml>
    <xml name="genome_sources">
        <when value="history">
            <param name="file" type="data" format="@GENOME_FORMATS@" label="Genome" help="FASTA, GenBank, EMBL or 2bit. The first word of each sequence's name must be unique."/>
            <yield/>
        </when>
        <when value="cached">
            <param name="build" type="select" label="Genome">
                <options from_data_table="all_fasta">
                    <filter type="sort_by" column="2"/>
                    <validator type="no_options" message="This server has no built-in genomes"/>
                </options>
            </param>
            <yield/>
        </when>
    </xml>
    <xml name="pasted_text" tokens="label,help">
        <param name="text" type="text" area="true" optional="false" label="@LABEL@" help="@HELP@">
            <!-- The text goes only into a file, never into the command. A sanitizer would write X for
                 a stray character, and X counts as a base. -->
            <sanitizer sanitize="false"/>
            <yield/>
        </param>
    </xml>
    <xml name="annotation" tokens="help">
        <param argument="--annotation" type="data" format="gff,gff3,gff3.gz,gtf,gtf.gz" optional="true" label="Gene annotation" help="GFF3 or GTF, on the same assembly. @HELP@">
            <!-- Galaxy would otherwise list BED files too, and convert them to GFF that has no genes. -->
            <options options_filter_attribute="ext">
                <filter type="add_value" value="gff"/>
                <filter type="add_value" value="gff3"/>
                <filter type="add_value" value="gff3.gz"/>
                <filter type="add_value" value="gtf"/>
                <filter type="add_value" value="gtf.gz"/>
            </options>
        </param>
    </xml>
    <xml name="gene_options">
        <param argument="--per-gene" type="boolean" checked="true" label="A table of calls in each gene" help="Made only if there is an annotation."/>
        <param argument="--promoter-length" type="integer" min="0" value="1000" label="Bases in a promoter" help="Counted upstream from the start of each gene."/>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1186/s13040-023-00348-8</citation>
            <citation type="doi">10.3389/fpls.2022.845835</citation>
        </citations>
    </xml>
</macros>
