<tool id="sixmascan_scan" name="sixmascan scan" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a genome or sequences for DNA 6mA sites</description>
    <macros>
        <import>macros.xml</import>
        <import>models.xml</import>
        <import>scan_tests.xml</import>
        <xml name="rows" tokens="pasted,genome">
            <param argument="--all" type="boolean" truevalue="--all" falsevalue="" checked="@PASTED@" label="Write a row for every site, not only for the calls" help="That is about 25 MB of BED for each million bases."/>
            <param argument="--format" type="select" label="Write the sites as">
                <option value="bed" selected="@GENOME@">BED</option>
                <option value="bed.gz">BED, compressed and indexed</option>
                <option value="tsv" selected="@PASTED@">Table with the score, the 41 bases and any gene</option>
                <option value="tsv.gz">Table, compressed</option>
            </param>
        </xml>
        <xml name="bin_size">
            <param argument="--bin-size" type="integer" min="1" value="10000" label="Bases in a bin"/>
        </xml>
        <xml name="top_option">
            <option value="top">Among the best of this scan</option>
        </xml>
        <xml name="top_when">
            <when value="top">
                <param argument="--top" type="integer" min="1" value="100" label="Number of best sites"/>
            </when>
        </xml>
        <xml name="published_cut" tokens="own">
            <expand macro="cut" default="@OWN@">
                <token name="options">
                    <expand macro="top_option"/>
                </token>
                <token name="last_when">
                    <expand macro="top_when"/>
                </token>
            </expand>
        </xml>
        <xml name="ranking_cut" tokens="own">
            <expand macro="cut" default="@OWN@">
                <token name="options">
                    <expand macro="top_option"/>
                    <expand macro="fpr_option"/>
                </token>
                <token name="whens">
                    <expand macro="fpr_when"/>
                </token>
                <token name="last_when">
                    <expand macro="top_when"/>
                </token>
            </expand>
        </xml>
        <!-- Galaxy would otherwise take the build from any input, such as a model of another species. -->
        <xml name="genome_build">
            <actions>
                <conditional name="genome.source">
                    <when value="history">
                        <action type="metadata" name="dbkey">
                            <option type="from_param" name="genome.file" param_attribute="dbkey"/>
                        </action>
                    </when>
                    <when value="cached">
                        <action type="metadata" name="dbkey">
                            <option type="from_data_table" name="all_fasta" column="1" offset="0">
                                <filter type="param_value" ref="genome.build" column="0"/>
                            </option>
                        </action>
                    </when>
                    <when value="pasted">
                        <action type="metadata" name="dbkey" default="?"/>
                    </when>
                </conditional>
            </actions>
        </xml>
    </macros>
    <expand macro="preamble">
        <edam_operation>operation_2423</edam_operation>
        <edam_operation>operation_0253</edam_operation>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
@LINK_FUNCTIONS@
@MODEL_FUNCTIONS@
@CUT_FUNCTION@
@GENE_FUNCTION@
$link_genome($genome)
$link_model('model', $model)
#if $regions.bed
    $link('regions', $regions.bed)
#end if
#if $genes.annotation
    $link('annotation', $genes.annotation)
#end if

sixmascan scan
#if $genome.source == 'pasted'
    pasted.fasta
#else
    '$genome_path($genome)'
#end if
    --output 'sites.$genome.format'
    $genome.all
    $model_option('model', $model)
#if $model.cut.kind == 'top'
    --top $model.cut.top
#else
    $cut_option($model.cut)
#end if
    $gene_options($genes)
#if $regions.bed
    --bed '$linked("regions", $regions.bed)'
#end if
#for $region in str($regions.region or '').split()
    --region='$region'
#end for
    $regions.ignore_missing
    --strand $regions.strand
#if $extras.report
    --report '$report_html'
#end if
#if $extras.summary
    --summary '$summary_json'
#end if
#if $extras.per_region and ($regions.bed or str($regions.region or '').strip())
    --per-region '$region_table'
#end if
#if $extras.track.format != 'none'
    --track 'track.$extras.track.format'
    --bin-size $extras.track.bin_size
#end if
    --threads "\${GALAXY_SLOTS:-1}"

&& mv 'sites.$genome.format' '$sites'
#if $extras.track.format != 'none'
    && mv 'track.$extras.track.format' '$track'
#end if
    ]]></command>
    <environment_variables>
        <environment_variable name="SIXMASCAN_LABELS">{
            @TOOL_NAMES@,
            @GENE_FIELDS@,
            "genome": "'Genome'",
            "model": "'Model'",
            "fpr": "'False-positive rate'",
            "min_score": "'Lowest score to call'",
            "top": "'Number of best sites'",
            "all_sites": "'Write a row for every site, not only for the calls'",
            "format": "'Write the sites as'",
            "bed": "'Regions from a BED file'",
            "regions": "'Regions by name'",
            "ignore_missing": "'Skip regions and genes on sequences that the genome lacks'",
            "strand": "'Strands'",
            "report": "'A page of results'",
            "per_region": "'A table of calls in each region'",
            "summary": "'A summary of the counts, as JSON'",
            "track": "'A genome browser track'",
            "bin_size": "'Bases in a bin'"
        }</environment_variable>
    </environment_variables>
    <configfiles>
        <configfile filename="pasted.fasta"><![CDATA[#if $genome.source == 'pasted'
$genome.text
#end if]]></configfile>
    </configfiles>
    <inputs>
        <conditional name="genome">
            <param name="source" type="select" label="What to scan">
                <option value="history" selected="true">A genome or sequences from the history</option>
                <option value="cached">A built-in genome</option>
                <option value="pasted">Sequences that I paste</option>
            </param>
            <expand macro="genome_sources">
                <expand macro="rows" pasted="false" genome="true"/>
            </expand>
            <when value="pasted">
                <expand macro="pasted_text" label="Sequences in FASTA format" help="Each adenine with 20 bases on both sides is scored. For one answer for each 41-nt sequence, use sixmascan classify.">
                    <validator type="regex" message="Start each sequence with a name line, such as &gt;my_sequence">\s*&gt;</validator>
                </expand>
                <expand macro="rows" pasted="true" genome="false"/>
            </when>
        </conditional>
        <expand macro="model" help="The published models were made for balanced sets of 41-nt sequences. In a genome they call far too many sites.">
            <token name="bundled">
                <expand macro="ranking_cut" own="At least the model's own cut"/>
            </token>
            <token name="stackingcv">
                <expand macro="published_cut" own="At least 0.5, as in the paper"/>
            </token>
            <token name="vote">
                <expand macro="published_cut" own="At least three votes of five, as in the paper"/>
            </token>
            <token name="trained">
                <expand macro="ranking_cut" own="At least the cut that was chosen in training"/>
            </token>
        </expand>
        <section name="genes" title="Genes" expanded="true">
            <expand macro="annotation" help="To see each site's feature and gene, also write the sites as a table."/>
            <expand macro="gene_options"/>
        </section>
        <section name="regions" title="Scan only some regions" expanded="false">
            <param argument="--bed" type="data" format="bed" optional="true" label="Regions from a BED file" help="Its strand column is not used."/>
            <param argument="--region" type="text" optional="true" label="Regions by name" help="NAME or NAME:START-END, counted from 1, with spaces between regions. They add to the BED file's.">
                <sanitizer>
                    <valid initial="string.printable">
                        <remove value="'"/>
                    </valid>
                    <mapping initial="none">
                        <add source="'" target="'&quot;'&quot;'"/>
                    </mapping>
                </sanitizer>
                <validator type="regex" message="Use ASCII here, or give the regions as a BED file">[ -~]*$</validator>
            </param>
            <param argument="--ignore-missing" type="boolean" truevalue="--ignore-missing" falsevalue="" label="Skip regions and genes on sequences that the genome lacks" help="Otherwise they are an error, since they often mean 'chr1' against '1'."/>
            <param argument="--strand" type="select" label="Strands">
                <option value="both" selected="true">Both</option>
                <option value="plus">Plus only</option>
                <option value="minus">Minus only</option>
            </param>
        </section>
        <section name="extras" title="More outputs" expanded="true">
            <param argument="--report" type="boolean" checked="true" label="A page of results"/>
            <param argument="--per-region" type="boolean" checked="true" label="A table of calls in each region" help="Made only if regions are given."/>
            <param argument="--summary" type="boolean" label="A summary of the counts, as JSON"/>
            <conditional name="track">
                <param name="format" type="select" label="A genome browser track" help="Calls per scored adenine, in bins.">
                    <option value="none" selected="true">None</option>
                    <option value="bigwig">bigWig</option>
                    <option value="bedgraph">bedGraph</option>
                </param>
                <when value="none"/>
                <when value="bigwig">
                    <expand macro="bin_size"/>
                </when>
                <when value="bedgraph">
                    <expand macro="bin_size"/>
                </when>
            </conditional>
        </section>
    </inputs>
    <outputs>
        <data name="sites" format="bed" label="${tool.name} on ${on_string or 'sequences'}: sites">
            <!-- Not the tsv datatype, for which Galaxy parses every row, and takes quotes for syntax. -->
            <change_format>
                <when input="genome.format" value="bed.gz" format="bed_tabix.gz"/>
                <when input="genome.format" value="tsv" format="tabular"/>
                <when input="genome.format" value="tsv.gz" format="tabular.gz"/>
            </change_format>
            <expand macro="genome_build"/>
        </data>
        <data name="report_html" format="html" label="${tool.name} on ${on_string or 'sequences'}: report">
            <filter>extras['report']</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="gene_table" format="tabular" label="${tool.name} on ${on_string or 'sequences'}: calls per gene">
            <filter>genes['per_gene'] and genes['annotation']</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="region_table" format="tabular" label="${tool.name} on ${on_string or 'sequences'}: calls per region">
            <filter>extras['per_region'] and (regions['bed'] or (regions['region'] or '').strip())</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="summary_json" format="json" label="${tool.name} on ${on_string or 'sequences'}: summary">
            <filter>extras['summary']</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="track" format="bigwig" label="${tool.name} on ${on_string or 'sequences'}: track">
            <filter>extras['track']['format'] != 'none'</filter>
            <change_format>
                <when input="extras.track.format" value="bedgraph" format="bedgraph"/>
            </change_format>
            <expand macro="genome_build"/>
        </data>
    </outputs>
    <expand macro="scan_tests"/>
    <help format="markdown"><![CDATA[
**What it does**

sixmascan scores each adenine, on both strands, for DNA N6-methyladenine (6mA) from the 41 bases around it. Sites whose score reaches the cut are *calls*. Adenines within 20 bases of a sequence's end or of an unknown base are skipped and counted.

@SCORE_MEANING@

**Which model and which cut**

- Take the sixmascan model for your species or a close relative, or make your own with **sixmascan train**. **sixmascan evaluate** compares models on sites that you have measured.
- To choose sites for testing in the lab, call the sites that are **among the best of this scan**, and give a number such as 20. Where the model has been tested, the report says what share of such calls were measured sites.
- To get one answer for each 41-nt sequence, as from the 6mA-StackingCV web server, use **sixmascan classify**.

**Outputs**

Coordinates start at 0 and exclude the end, as in BED.

- **Sites as BED**: sequence, start, end, score, score x 1000, strand.
- **Sites as a table**: `chrom`, `start`, `end`, `strand`, `score`, `fpr` (the share of background adenines that score as high), `call` (1 or 0) and `window` (the 41 bases, on the site's strand). With an annotation it also has `feature` (such as `cds`, `intron` or `promoter`) and `gene`.
- **Report**: what was scanned and called, with plots and the best sites.
- **Calls per gene**: the adenines scored and called in each gene and its promoter, beside the number of calls that the whole scan's rate would give.
- **Calls per region**: the adenines scored and called in each region.
- **Summary**: every adenine, counted as scored or as skipped for a reason.
- **Track**: calls per scored adenine, so that it does not merely follow AT content.

@HTML_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
