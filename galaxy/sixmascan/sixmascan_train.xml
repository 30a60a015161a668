<tool id="sixmascan_train" name="sixmascan train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a 6mA model on your own sites</description>
    <macros>
        <import>macros.xml</import>
        <import>models.xml</import>
        <import>labels.xml</import>
    </macros>
    <expand macro="preamble">
        <edam_operation>operation_2990</edam_operation>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
@LINK_FUNCTIONS@
@LABEL_FUNCTIONS@
$link_labels($labels)
#set $others = []
#if $recipe.recipe == 'ranked'
    #for $option, $datasets in [('background', $recipe.background), ('related', $recipe.tuning.related)]
        #for $dataset in $datasets or []
            #set $folder = '%s%d' % ($option, len($others) + 1)
            $link($folder, $dataset)
            #silent $others.append(($option, $linked($folder, $dataset)))
        #end for
    #end for
#end if

sixmascan train
    $label_options($labels)
#for $option, $path in $others
    --$option '$path'
#end for
    --recipe $recipe.recipe
#if $recipe.recipe == 'stackingcv'
    --encodings '${str($recipe.encodings).replace(",", "+")}'
    --second-layer $recipe.second_layer
#elif $recipe.recipe == 'ranked'
    $recipe.distil
    $recipe.tuning.random_negatives
    #if str($recipe.tuning.fpr)
        --fpr $recipe.tuning.fpr
    #end if
    #if $recipe.tuning.trees
        --trees $recipe.tuning.trees
    #end if
#end if
#if str($species or '').strip()
    --species='$species'
#end if
    $hold_out
    --seed $seed
    --output trained.model
#if $report
    --report '$report_html'
#end if
    --threads "\${GALAXY_SLOTS:-1}"

&& mv trained.model '$model'
    ]]></command>
    <environment_variables>
        <environment_variable name="SIXMASCAN_LABELS">{
            @TOOL_NAMES@,
            @LABEL_FIELDS@,
            "species": "'Species'",
            "recipe": "'Kind of model'",
            "background": "'Background genomes'",
            "distil": "'Train thoroughly'",
            "related": "'Labelled windows of other species'",
            "trees": "'Trees in the last stage'",
            "fpr": "'False-positive rate'",
            "encodings": "'Encodings'",
            "second_layer": "'Second layer'",
            "random_negatives": "'The unmethylated windows are a random sample of adenines'",
            "hold_out": "'Hold out some labels to measure accuracy'",
            "seed": "'Random seed'"
        }</environment_variable>
    </environment_variables>
    <inputs>
        <expand macro="labels" label="Learn from"/>
        <param argument="--species" type="text" optional="true" label="Species" help="Such as Zea mays. It is kept in the model, and reports name it.">
            <validator type="regex" message="Use only letters, digits, spaces and . , _ - + ( ) / :">[A-Za-z0-9 .,_+()/:-]*$</validator>
        </param>
        <conditional name="recipe">
            <param argument="--recipe" type="select" label="Kind of model">
                <option value="ranked" selected="true">sixmascan's own, for scanning genomes</option>
                <option value="stackingcv">6mA-StackingCV, as published</option>
                <option value="i6ma-vote">i6mA-vote, as published</option>
            </param>
            <when value="ranked">
                <param argument="--background" type="data" format="@GENOME_FORMATS@" multiple="true" optional="true" label="Background genomes" help="Their adenines serve as negatives, and let a scan cut at a false-positive rate. Give one if you learn from windows."/>
                <param argument="--distil" type="boolean" truevalue="--distil" falsevalue="" checked="false" label="Train thoroughly" help="The model ranks sites better, but training takes several minutes."/>
                <section name="tuning" title="Fine-tuning" expanded="false">
                    <param argument="--fpr" type="float" min="0" max="1" optional="true" label="False-positive rate" help="It sets the cut that scans with this model use by default: 0.001 calls 1 in 1,000 ordinary adenines. If empty, training chooses the cut."/>
                    <param argument="--random-negatives" type="boolean" truevalue="--random-negatives" falsevalue="" label="The unmethylated windows are a random sample of adenines" help="Then they serve as the background, and you need no background genome."/>
                    <param argument="--related" type="data" format="@TABLE_FORMATS@" multiple="true" optional="true" label="Labelled windows of other species" help="The model learns from them where they agree with yours."/>
                    <param argument="--trees" type="integer" min="1" max="5000" optional="true" label="Trees in the last stage" help="If empty, training chooses the number."/>
                </section>
            </when>
            <when value="stackingcv">
                <param argument="--encodings" type="select" multiple="true" optional="false" label="Encodings" help="The paper chose one-hot and EIIP.">
                    <option value="onehot" selected="true">One-hot</option>
                    <option value="eiip" selected="true">EIIP</option>
                    <option value="ncp">NCP</option>
                    <option value="enac">ENAC</option>
                </param>
                <expand macro="second_layer"/>
            </when>
            <when value="i6ma-vote"/>
        </conditional>
        <param name="hold_out" type="boolean" truevalue="" falsevalue="--no-hold-out" checked="true" label="Hold out some labels to measure accuracy" help="Turn this off only if you have a test set of your own."/>
        <param argument="--seed" type="integer" min="0" max="2000000000" value="0" label="Random seed" help="The same inputs and seed give the same model."/>
        <param argument="--report" type="boolean" checked="true" label="A page with the model's accuracy and what it has learnt"/>
    </inputs>
    <outputs>
        <data name="model" format="binary" label="${tool.name} on ${on_string}: model"/>
        <data name="report_html" format="html" label="${tool.name} on ${on_string}: report">
            <filter>report</filter>
        </data>
    </outputs>
    <tests>
        <!-- A built-in genome with its sites -->
        <test expect_num_outputs="2">
            <conditional name="labels">
                <param name="kind" value="sites"/>
                <conditional name="genome">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                </conditional>
                <param name="sites" value="gatc.bed" ftype="bed"/>
                <param name="replicates" value="gatc.bed" ftype="bed"/>
            </conditional>
            <param name="species" value="Arabidopsis thaliana (Col-0)"/>
            <conditional name="recipe">
                <param name="recipe" value="ranked"/>
                <section name="tuning">
                    <param name="fpr" value="0.01"/>
                </section>
            </conditional>
            <output name="model" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="AUC"/>
                    <has_text text="Arabidopsis thaliana (Col-0)"/>
                    <not_has_text text="dataset_"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--sites 'sites2/gatc.bed'"/>
                <has_text text="--fpr 0.01"/>
            </assert_command>
        </test>
        <!-- Two FASTA files and a published recipe -->
        <test expect_num_outputs="1">
            <conditional name="labels">
                <param name="kind" value="fasta"/>
                <param name="positives" value="positives.fa"/>
                <param name="negatives" value="negatives.fa"/>
            </conditional>
            <conditional name="recipe">
                <param name="recipe" value="stackingcv"/>
                <param name="encodings" value="onehot,ncp"/>
                <param name="second_layer" value="logistic"/>
            </conditional>
            <param name="report" value="false"/>
            <output name="model" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--encodings 'onehot+ncp' --second-layer logistic"/>
            </assert_command>
        </test>
        <!-- A table, with a background genome and related windows -->
        <test expect_num_outputs="1">
            <conditional name="labels">
                <param name="kind" value="table"/>
                <param name="windows" value="windows.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="recipe">
                <param name="recipe" value="ranked"/>
                <param name="background" value="genome.fa.gz" ftype="fasta.gz"/>
                <param name="distil" value="true"/>
                <section name="tuning">
                    <param name="related" value="windows.tsv" ftype="tabular"/>
                    <param name="trees" value="10"/>
                </section>
            </conditional>
            <param name="report" value="false"/>
            <output name="model" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--background 'background1/genome.fa.gz' --related 'related2/windows.tsv'"/>
                <has_text_matching expression="--distil +--trees 10"/>
            </assert_command>
        </test>
    </tests>
    <help format="markdown"><![CDATA[
**What it does**

It fits a model that tells 6mA sites from other adenines by the 41 bases around them. Give the model to **sixmascan scan** to scan any genome with it.

**What to learn from**

- **A genome and its measured sites** is the best choice. Negatives are drawn from the genome itself, and whole stretches are held out to measure accuracy and to choose the model's cut.
- **Windows** are 41 nt long with A at the centre. Other windows, repeats and windows with both labels are dropped, and the job's log says how many. Without a background genome the model cuts at 0.5, which calls far too many sites in a genome.

@SCORE_MEANING@

**Outputs**

- **Model**: plain numbers and their description. Nothing in the file is ever run, so it is safe to share.
- **Report**: accuracy on held-out data, and the positions and bases that the model relies on.

@HTML_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
