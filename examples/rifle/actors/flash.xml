<Actor extends="base:effects/flash">
  <EffectComponent Life="35ms"/>
  <MeshRenderComponent Mesh="models/rifle/flash.glb"/>
  <LightRenderComponent Color="#ffb06080"/>
</Actor>
