<tool id="sixmascan_evaluate" name="sixmascan evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>how well 6mA models find known sites</description>
    <macros>
        <import>macros.xml</import>
        <import>models.xml</import>
        <import>labels.xml</import>
    </macros>
    <expand macro="preamble">
        <edam_operation>operation_2428</edam_operation>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
@LINK_FUNCTIONS@
@MODEL_FUNCTIONS@
@LABEL_FUNCTIONS@
@GENE_FUNCTION@
$link_labels($labels)
#if $labels.kind == 'background'
    $link('positives', $labels.positives)
    $link_genome($labels.background)
    #if $labels.bed
        $link('measured', $labels.bed)
    #end if
#elif $labels.kind == 'sites' and $labels.genes.annotation
    $link('annotation', $labels.genes.annotation)
#end if
#for $number, $entry in enumerate($models, 1)
    $link_model('model%d' % $number, $entry.model)
#end for

sixmascan evaluate
    $label_options($labels)
#if $labels.kind == 'background'
    --positives '$linked("positives", $labels.positives)'
    --background '$genome_path($labels.background)'
    #if $labels.bed
        --bed '$linked("measured", $labels.bed)'
    #end if
#elif $labels.kind == 'sites' and $labels.genes.annotation
    $gene_options($labels.genes)
    $labels.genes.ignore_missing
#end if
#for $number, $entry in enumerate($models, 1)
    $model_option('model%d' % $number, $entry.model)
#end for
#if $report
    --report '$report_html'
#end if
#if $per_window
    --per-window '$window_table'
#end if
#if $as_json
    --json '$figures_json'
#end if
    --threads "\${GALAXY_SLOTS:-1}"
    > '$figures'
    ]]></command>
    <environment_variables>
        <environment_variable name="SIXMASCAN_LABELS">{
            @TOOL_NAMES@,
            @LABEL_FIELDS@,
            @GENE_FIELDS@,
            "model": "'Model'",
            "background": "'Genome'",
            "ignore_missing": "'Skip genes on sequences that the genome lacks'",
            "per_window": "'A table with each window and its scores'"
        }</environment_variable>
    </environment_variables>
    <inputs>
        <expand macro="labels" label="Test on">
            <token name="options">
                <option value="background">Windows with 6mA, ranked among a genome's adenines</option>
            </token>
            <token name="sites">
                <section name="genes" title="Compare calls and measured sites by gene" expanded="false">
                    <expand macro="annotation" help="The report then compares them in each kind of feature, such as CDS and introns."/>
                    <expand macro="gene_options"/>
                    <param argument="--ignore-missing" type="boolean" truevalue="--ignore-missing" falsevalue="" label="Skip genes on sequences that the genome lacks" help="Otherwise they are an error, since they often mean 'chr1' against '1'."/>
                </section>
            </token>
            <token name="whens">
                <when value="background">
                    <expand macro="positives"/>
                    <expand macro="genome" name="background"/>
                    <expand macro="measured_part"/>
                </when>
            </token>
        </expand>
        <repeat name="models" title="Model" min="1" default="1" help="Insert more models to see them side by side.">
            <expand macro="model" help="Figures mean something only on sites that the model was not trained on."/>
        </repeat>
        <param argument="--report" type="boolean" checked="true" label="A page with the figures and curves"/>
        <param argument="--per-window" type="boolean" label="A table with each window and its scores" help="On a genome, that is a row for every adenine."/>
        <param name="as_json" argument="--json" type="boolean" label="The figures as JSON"/>
    </inputs>
    <outputs>
        <data name="figures" format="txt" label="${tool.name} on ${on_string}: figures"/>
        <data name="report_html" format="html" label="${tool.name} on ${on_string}: report">
            <filter>report</filter>
        </data>
        <data name="gene_table" format="tabular" label="${tool.name} on ${on_string}: calls and sites per gene">
            <filter>labels['kind'] == 'sites' and labels['genes']['annotation'] and labels['genes']['per_gene']</filter>
        </data>
        <data name="window_table" format="tabular" label="${tool.name} on ${on_string}: scores per window">
            <filter>per_window</filter>
        </data>
        <data name="figures_json" format="json" label="${tool.name} on ${on_string}: figures as JSON">
            <filter>as_json</filter>
        </data>
    </outputs>
    <tests>
        <!-- Two models on a genome, with its measured part and its genes -->
        <test expect_num_outputs="4">
            <conditional name="labels">
                <param name="kind" value="sites"/>
                <conditional name="genome">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                </conditional>
                <param name="sites" value="gatc.bed" ftype="bed"/>
                <param name="bed" value="regions.bed" ftype="bed"/>
                <section name="genes">
                    <param name="annotation" value="genes.gff3" ftype="gff3"/>
                </section>
            </conditional>
            <repeat name="models">
                <conditional name="model">
                    <param name="source" value="bundled"/>
                    <param name="species" value="arabidopsis"/>
                </conditional>
            </repeat>
            <repeat name="models">
                <conditional name="model">
                    <param name="source" value="history"/>
                    <param name="file" value="trained.model" ftype="binary"/>
                </conditional>
            </repeat>
            <param name="as_json" value="true"/>
            <output name="figures" ftype="txt">
                <assert_contents>
                    <has_text text="arabidopsis"/>
                    <has_text text="trained.model"/>
                </assert_contents>
            </output>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="AUC"/>
                    <has_text text="intron"/>
                </assert_contents>
            </output>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="7"/>
                </assert_contents>
            </output>
            <output name="figures_json" ftype="json">
                <assert_contents>
                    <has_text text="&quot;models&quot;"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--bed 'measured/regions.bed'"/>
            </assert_command>
        </test>
        <!-- Known windows among the adenines of a genome -->
        <test expect_num_outputs="2">
            <conditional name="labels">
                <param name="kind" value="background"/>
                <param name="positives" value="positives.fa" ftype="fasta"/>
                <conditional name="background">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                </conditional>
            </conditional>
            <repeat name="models">
                <conditional name="model">
                    <param name="source" value="i6ma-vote"/>
                </conditional>
            </repeat>
            <param name="report" value="false"/>
            <param name="per_window" value="true"/>
            <output name="window_table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="101"/>
                </assert_contents>
            </output>
            <output name="figures" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="[Rr]ecall"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help format="markdown"><![CDATA[
**What it does**

It measures how well one or more models find 6mA sites that you already know. Use it to choose a model for your species, and to learn what to expect of a scan. The figures mean something only if the model was not trained on those sites.

**What to test on**

- **A genome and its measured sites** tells you the most. It gives *recall*, the share of the measured sites that are called, and *precision*, the share of the calls that are measured sites. If only a part of the genome was measured, give that part as a BED file.
- **Labelled windows** give the figures that the papers report: sensitivity, specificity, accuracy, MCC and AUC. A model can do well on a set that is half 6mA, and still be wrong in most of its calls in a genome.
- **Windows with 6mA, ranked among a genome's adenines** is for when you have no unmethylated windows. It gives recall but not precision.

@SCORE_MEANING@

@HTML_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
